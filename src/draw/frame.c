/* A frame from the outside in: dispatches, shadows, targets, views, cameras, light modes. */
#include <float.h>

#include "draw/camera.h"
#include "draw/record.h"

enum { IDENTITY_BONES = 96 };

typedef struct smd_renderer {
    smd_owned owned;
    smd_recorder recorder;
    smd_order order;
    SMD_VEC(size_t) runs; /* their lengths, in the group that is being drawn */
    smd_list *submitted;
    smd_target *shadow_map;

    const smd_frame *frame;
    smd_cascades cascades;
    smd_material *fallback; /* while shadows are drawn */
} smd_renderer;

/* ---- The renderer ---- */

static void destroy(void *object)
{
    smd_renderer *renderer = object;
    smd_record_free(&renderer->recorder);
    smd_order_free(&renderer->owned.context->host, &renderer->order);
    smd_free(&renderer->owned.context->host, renderer->runs.items);
    smd_list_destroy(renderer->submitted);
    smd_target_destroy(renderer->shadow_map);
    smd_disown(&renderer->owned);
}

/* What the per-draw uniforms hold for an object that has nothing to put in them. */
static bool set_neutral_values(smd_params *builtins)
{
    static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    float bones[IDENTITY_BONES * 12];
    for (size_t i = 0; i < SMD_COUNT(bones); i++)
        bones[i] = identity[i % 12];
    return smd_set_floats_at(builtins, SMD_U_WORLD, identity, 16) &&
           smd_set_floats_at(builtins, SMD_U_BIND_INVERSE, identity, 16) &&
           smd_set_floats_at(builtins, SMD_U_LIGHT_MAP_RECT, (float[]){1, 1, 0, 0}, 4) &&
           smd_set_floats_at(builtins, SMD_U_BONES, bones, SMD_COUNT(bones));
}

static smd_renderer *get_renderer(smd_context *context)
{
    smd_renderer *renderer = context->renderer ? NULL : smd_own(context, sizeof *renderer, destroy);
    if (!renderer)
        return context->renderer;
    renderer->recorder.context = context;
    smd_params *builtins = renderer->recorder.builtins = smd_params_create(context);
    renderer->submitted = smd_list_create(context);
    if (!builtins || !renderer->submitted || !set_neutral_values(builtins)) {
        destroy(renderer);
        return NULL;
    }
    builtins->is_builtin = true;
    smd_adopt(&builtins->owned);
    smd_adopt(&renderer->submitted->owned);
    return context->renderer = renderer;
}

bool smd_submit(smd_context *context, const smd_object *object)
{
    smd_renderer *renderer = get_renderer(context);
    return renderer && smd_list_add(renderer->submitted, object);
}

/* ---- One camera ---- */

static uint32_t count_steps(const smd_technique *technique, smd_name mode)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < technique->step_count; i++)
        count += technique->steps[i].light_mode == mode;
    return count;
}

/* How many items from the first on can be one instanced draw. */
static inline size_t batch_length(const smd_sort_key *const *items, size_t count)
{
    const smd_item *first = smd_item_of(items[0]);
    size_t length = 1;
    for (; first->can_batch && length < count; length++) {
        const smd_item *next = smd_item_of(items[length]);
        if (!next->can_batch || next->technique != first->technique ||
            next->object.mesh != first->object.mesh || next->object.params != first->object.params)
            break;
    }
    return length;
}

/* How many items from the first on are plain ones with one technique. */
static size_t plain_length(const smd_sort_key *const *items, size_t count)
{
    const smd_technique *technique = smd_item_of(items[0])->technique;
    size_t length = 1;
    while (length < count && smd_item_of(items[length])->is_plain &&
           smd_item_of(items[length])->technique == technique)
        length++;
    return length;
}

static void draw_run(smd_renderer *renderer, smd_name mode, const smd_sort_key *const *items, size_t count)
{
    const smd_item *item = smd_item_of(items[0]);
    smd_technique *technique = item->technique;
    if (renderer->fallback && !technique->by_depth && !count_steps(technique, mode))
        technique = smd_technique_get(renderer->fallback, technique->features, item->object.params);
    /* An object's passes of one mode follow each other. */
    size_t together = technique && item->is_plain && count_steps(technique, mode) > 1 ? 1 : count;
    for (size_t at = 0; technique && at < count; at += together)
        for (uint32_t i = 0; i < technique->step_count; i++)
            if (technique->steps[i].light_mode == mode)
                smd_record_step(&renderer->recorder, technique, &technique->steps[i], items + at, together);
}

/* The first mode splits the group into batches, runs of plain items and single ones. It draws each as it
 * goes, while its items are in the processor's cache. */
static bool draw_group(smd_renderer *renderer, const smd_sort_key *const *items, size_t count,
                       const smd_name *modes, uint32_t mode_count)
{
    renderer->runs.count = 0;
    for (uint32_t mode = 0; mode < mode_count; mode++)
        for (size_t at = 0, run = 0; at < count; at += renderer->runs.items[run++]) {
            if (mode == 0 && !SMD_PUSH(&renderer->owned.context->host, renderer->runs,
                                       (smd_item_of(items[at])->is_plain ? plain_length : batch_length)(
                                           items + at, count - at)))
                return false;
            if (modes[mode])
                draw_run(renderer, modes[mode], items + at, renderer->runs.items[run]);
        }
    return true;
}

static bool draws_one_pass(smd_renderer *renderer, smd_technique *technique, const smd_name *modes,
                           uint32_t mode_count)
{
    uint32_t drawn = 0;
    for (uint32_t mode = 0; mode < mode_count; mode++)
        for (smd_step *step = technique->steps; step < technique->steps + technique->step_count; step++)
            drawn +=
                step->light_mode == modes[mode] && !smd_record_is_idle(&renderer->recorder, technique, step);
    return drawn <= 1;
}

/* How many items from the first on go through the light modes together. Those sorted by material do,
 * as far as only grouping orders them. One sorted by depth is finished before the next begins. */
static size_t group_length(smd_renderer *renderer, const smd_sort_key *const *items, size_t count,
                           const smd_name *modes, uint32_t mode_count)
{
    const smd_item *first = smd_item_of(items[0]);
    if (first->technique->by_depth)
        return first->can_batch && draws_one_pass(renderer, first->technique, modes, mode_count)
                   ? batch_length(items, count)
                   : 1;
    size_t inside = 0, outside = count;
    while (outside - inside > 1) {
        size_t middle = (inside + outside) / 2;
        *(memcmp(items[middle]->word, items[0]->word, SMD_KEY_PROGRAM * sizeof(uint32_t)) == 0 ? &inside
                                                                                               : &outside) =
            middle;
    }
    return outside;
}

static bool draw_objects(smd_renderer *renderer, const smd_camera *camera, bool casters_only)
{
    smd_context *context = renderer->owned.context;
    smd_name modes[SMD_MAX_LIGHT_MODES];
    for (uint32_t i = 0; i < camera->light_mode_count; i++)
        modes[i] = smd_names_find(&context->names, camera->light_modes[i]);
    smd_viewpoint viewpoint = {
        .depth_sort = camera->depth_sort, .layer_mask = camera->layer_mask, .casters_only = casters_only};
    memcpy(viewpoint.eye, camera->eye, sizeof viewpoint.eye);
    smd_camera_forward(camera, viewpoint.forward);
    if (!smd_order_merge(&context->host, &renderer->order, &viewpoint))
        return false;

    const smd_sequence *merged = &renderer->order.merged;
    for (size_t at = 0, length; at < merged->count; at += length) {
        length =
            group_length(renderer, merged->items + at, merged->count - at, modes, camera->light_mode_count);
        if (!draw_group(renderer, merged->items + at, length, modes, camera->light_mode_count))
            return false;
    }
    return true;
}

/* Starts a complete camera's segment, and gives its u_vp. The rectangles count rows as memory does. */
static bool begin_camera(smd_renderer *renderer, const smd_camera *camera, const smd_target *target,
                         smd_rect scissor, float view_projection[16])
{
    smd_context *context = renderer->owned.context;
    smd_params *builtins = renderer->recorder.builtins;
    smd_camera_feed(camera, smd_is_bottom_up(context) && context->device->native_depth_is_signed, builtins,
                    view_projection);
    smd_set_floats_at(builtins, SMD_U_WIDTH, &(float){(float)target->width}, 1);
    smd_set_floats_at(builtins, SMD_U_HEIGHT, &(float){(float)target->height}, 1);
    smd_segment segment = {.target = target,
                           .viewport = camera->viewport,
                           .scissor = scissor,
                           .clear_color = camera->clear_color && target->colors[0],
                           .clear_depth = camera->clear_depth && target->depth};
    memcpy(segment.color, camera->color, sizeof segment.color);
    memcpy(segment.blend_color, camera->blend_color, sizeof segment.blend_color);
    return smd_record_segment(&renderer->recorder, &segment, camera->params);
}

/* ---- Shadows ---- */

static const smd_target *target_of(const smd_frame *frame, const smd_view *view)
{
    return view->target ? view->target : frame->back_buffer;
}

/* Fits the cascades, and returns the layers that any camera draws. */
static uint32_t fit_cascades(smd_renderer *renderer)
{
    const smd_frame *frame = renderer->frame;
    const smd_camera *given = frame->shadows.camera;
    smd_camera viewer = given ? smd_camera_complete(given, 1, 1) : (smd_camera){0};
    uint32_t layer_mask = 0;
    for (uint32_t v = 0; v < frame->view_count; v++)
        for (uint32_t c = 0; c < frame->views[v].camera_count; c++) {
            const smd_target *target = target_of(frame, &frame->views[v]);
            smd_camera camera =
                smd_camera_complete(&frame->views[v].cameras[c], target->width, target->height);
            layer_mask |= camera.layer_mask;
            viewer = &frame->views[v].cameras[c] == given ? camera : viewer;
        }
    renderer->cascades = smd_cascades_fit(&frame->shadows, given ? &viewer : NULL,
                                          renderer->recorder.lighting.main->direction);
    return layer_mask;
}

static bool make_shadow_map(smd_renderer *renderer)
{
    if (renderer->shadow_map)
        return true;
    renderer->shadow_map =
        smd_target_create(renderer->owned.context, &(smd_target_desc){.width = SMD_SHADOW_MAP_SIZE,
                                                                      .height = SMD_SHADOW_MAP_SIZE,
                                                                      .depth = SMD_DEPTH_ONLY});
    if (!renderer->shadow_map)
        return false;
    smd_adopt(&renderer->shadow_map->owned);
    renderer->shadow_map->colors[0]->desc.sampling.filter =
        SMAP_FILTER_POINT; /* packed depths do not blend */
    return true;
}

static bool draw_shadows(smd_renderer *renderer)
{
    smd_params *builtins = renderer->recorder.builtins;
    float matrices[SMD_MAX_CASCADES * 16] = {0}, tiles[SMD_MAX_CASCADES * 4] = {0},
                                      size = SMD_SHADOW_MAP_SIZE;
    uint32_t layer_mask = fit_cascades(renderer);
    bool ok = make_shadow_map(renderer);
    renderer->fallback = renderer->frame->shadows.fallback;
    for (uint32_t i = 0; ok && i < renderer->cascades.count; i++) {
        smd_camera *camera = &renderer->cascades.cameras[i];
        smd_rect tile = camera->viewport;
        camera->layer_mask = layer_mask;
        memcpy(&tiles[i * 4],
               (float[]){(float)tile.width / size, (float)tile.height / size, (float)tile.x / size,
                         (float)tile.y / size},
               4 * sizeof(float));
        ok = begin_camera(renderer, camera, renderer->shadow_map, tile, &matrices[i * 16]) &&
             smd_set_floats_at(builtins, SMD_U_LIGHT_SPACE, &matrices[i * 16], 16) &&
             draw_objects(renderer, camera, true);
    }
    renderer->fallback = NULL;
    return ok && smd_set_floats_at(builtins, SMD_U_CASCADE_MATRICES, matrices, SMD_COUNT(matrices)) &&
           smd_set_floats_at(builtins, SMD_U_CASCADE_TILES, tiles, SMD_COUNT(tiles)) &&
           smd_set_floats_at(builtins, SMD_U_SHADOW_SIZE, &size, 1) &&
           smd_set_texture_at(builtins, SMD_T_SHADOW_MAP, renderer->shadow_map->colors[0]) &&
           smd_set_texture_at(builtins, SMD_T_SHADOW_DEPTH, renderer->shadow_map->depth);
}

/* The cascades are chosen by depth from one camera, so any other sees only the widest. */
static void feed_cascade_ends(smd_renderer *renderer, const smd_camera *camera)
{
    const smd_cascades *cascades = &renderer->cascades;
    float widest[SMD_MAX_CASCADES] = {0};
    if (cascades->count)
        widest[cascades->count - 1] = FLT_MAX;
    smd_set_floats_at(renderer->recorder.builtins, SMD_U_CASCADE_ENDS,
                      camera == renderer->frame->shadows.camera ? cascades->ends : widest, SMD_MAX_CASCADES);
}

/* ---- Views ---- */

static smd_rect intersect(smd_rect a, smd_rect b)
{
    int64_t left = a.x > b.x ? a.x : b.x, top = a.y > b.y ? a.y : b.y;
    int64_t rights[] = {(int64_t)a.x + a.width, (int64_t)b.x + b.width},
            bottoms[] = {(int64_t)a.y + a.height, (int64_t)b.y + b.height};
    int64_t width = rights[rights[1] < rights[0]] - left, height = bottoms[bottoms[1] < bottoms[0]] - top;
    return width > 0 && height > 0 ? (smd_rect){(int32_t)left, (int32_t)top, (int32_t)width, (int32_t)height}
                                   : (smd_rect){0};
}

static bool draw_camera(smd_renderer *renderer, const smd_view *view, const smd_camera *given)
{
    const smd_target *target = target_of(renderer->frame, view);
    smd_camera camera = smd_camera_complete(given, target->width, target->height);
    smd_rect scissor =
        intersect(camera.viewport, (smd_rect){0, 0, (int32_t)target->width, (int32_t)target->height});
    if (view->scissor.x | view->scissor.y | view->scissor.width | view->scissor.height)
        scissor = intersect(scissor, view->scissor);
    if (!scissor.width)
        return true;
    uint32_t most = renderer->owned.context->device->max_viewport;
    if (smd_max((uint32_t)camera.viewport.width, (uint32_t)camera.viewport.height) > most)
        return smd_fail(&renderer->owned.context->host,
                        "this device's viewports are at most %u pixels on a side", most);
    if (smd_is_bottom_up(renderer->owned.context)) {
        camera.viewport.y = (int32_t)target->height - (camera.viewport.y + camera.viewport.height);
        scissor.y = (int32_t)target->height - (scissor.y + scissor.height);
    }
    float view_projection[16];
    feed_cascade_ends(renderer, given);
    return begin_camera(renderer, &camera, target, scissor, view_projection) &&
           draw_objects(renderer, &camera, false);
}

typedef int64_t rank_fn(const void *owner, uint32_t index);

/* Steps through a few things in order of rank, and of index in a tie. Start from SMAP_NONE. */
static uint32_t next_in_order(const void *owner, uint32_t count, rank_fn *rank, uint32_t last)
{
    uint32_t next = SMAP_NONE;
    for (uint32_t i = 0; i < count; i++) {
        bool is_later = last == SMAP_NONE || rank(owner, i) > rank(owner, last) ||
                        (rank(owner, i) == rank(owner, last) && i > last);
        if (is_later && (next == SMAP_NONE || rank(owner, i) < rank(owner, next)))
            next = i;
    }
    return next;
}

static int64_t view_rank(const void *owner, uint32_t index)
{
    const smd_frame *frame = owner;
    const smd_target *target = target_of(frame, &frame->views[index]);
    return (int64_t)(target == frame->back_buffer ? INT32_MAX : target->owned.serial & INT32_MAX) *
               ((int64_t)1 << 32) +
           frame->views[index].depth_order;
}

static int64_t camera_rank(const void *view, uint32_t index)
{
    return ((const smd_view *)view)->cameras[index].depth_order;
}

static bool draw_views(smd_renderer *renderer)
{
    const smd_frame *frame = renderer->frame;
    for (uint32_t v = SMAP_NONE; (v = next_in_order(frame, frame->view_count, view_rank, v)) != SMAP_NONE;) {
        const smd_view *view = &frame->views[v];
        for (uint32_t c = SMAP_NONE;
             (c = next_in_order(view, view->camera_count, camera_rank, c)) != SMAP_NONE;)
            if (!draw_camera(renderer, view, &view->cameras[c]))
                return false;
    }
    return true;
}

/* ---- Frames ---- */

static bool check(smd_host *host, const smd_frame *frame)
{
    if (frame->window && (!frame->back_buffer || !frame->back_buffer->colors[0]))
        return smd_fail(host, "a frame with a window needs a back buffer with a colour");
    for (uint32_t v = 0; v < frame->view_count; v++) {
        if (!target_of(frame, &frame->views[v]))
            return smd_fail(host, "view %u has no target, and the frame no back buffer", v);
        for (uint32_t c = 0; c < frame->views[v].camera_count; c++)
            if (frame->views[v].cameras[c].light_mode_count > SMD_MAX_LIGHT_MODES)
                return smd_fail(host, "a camera has at most %d light modes", SMD_MAX_LIGHT_MODES);
    }
    return true;
}

static bool order_lists(smd_renderer *renderer, uint32_t features)
{
    smd_counters *counters = &renderer->owned.context->counters;
    renderer->order.lists.count = 0;
    for (uint32_t i = 0; i < renderer->frame->list_count; i++)
        if (!smd_order_add(&renderer->order, renderer->frame->lists[i], features))
            return false;
    uint32_t retained_sorted = counters->lists_sorted;
    bool ok = smd_order_add(&renderer->order, renderer->submitted, features);
    counters->lists_sorted = retained_sorted;
    return ok;
}

static bool record(smd_renderer *renderer)
{
    const smd_frame *frame = renderer->frame;
    smd_recorder *recorder = &renderer->recorder;
    if (!smd_lighting_prepare(&recorder->context->host, &recorder->lighting, frame, recorder->builtins))
        return false;
    bool has_shadows = frame->shadows.strength != 0 && recorder->lighting.main;
    renderer->cascades = (smd_cascades){0};
    smd_set_texture_at(recorder->builtins, SMD_T_SHADOW_MAP, NULL);
    smd_set_texture_at(recorder->builtins, SMD_T_SHADOW_DEPTH, NULL);

    if (frame->dispatch_count && !smd_record_segment(recorder, &(smd_segment){0}, NULL))
        return false;
    for (uint32_t i = 0; i < frame->dispatch_count; i++)
        smd_record_dispatch(recorder, &frame->dispatches[i]);
    return order_lists(renderer,
                       (frame->fog.mode ? SMD_FEATURE_FOG : 0) | (has_shadows ? SMD_FEATURE_SHADOW : 0)) &&
           (!has_shadows || draw_shadows(renderer)) && draw_views(renderer);
}

bool smd_draw(smd_context *context, const smd_frame *frame)
{
    context->counters = (smd_counters){0};
    context->host.out_of_memory = false;
    smd_renderer *renderer = get_renderer(context);
    if (!renderer)
        return false;
    smd_script *script = &renderer->recorder.script;
    renderer->frame = frame;
    script->back_buffer = frame->back_buffer;
    script->window = frame->window && frame->window->width && frame->window->height ? frame->window : NULL;
    script->bottom_up = smd_is_bottom_up(context);
    script->command_buffer = frame->command_buffer;
    smd_record_begin(&renderer->recorder);
    bool ok = check(&context->host, frame) && record(renderer) && !context->host.out_of_memory &&
              context->device->ops->play(context->device, script);
    smd_list_clear(renderer->submitted);
    return ok;
}
