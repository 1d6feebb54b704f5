#include "base/wording.h"
#include "frontend/parse.h"

/* Attributes that give numbers to settings that follow one another. */
static const struct numbered {
    const char *name;
    hl_setting first;
    uint32_t least, most;
} numbered[] = {
    {"binding", HL_BINDING, 1, 2},
    {"set", HL_SET, 1, 1},
    {"counter_binding", HL_COUNTER_BINDING, 1, 1},
    {"location", HL_LOCATION, 1, 1},
    {"constant_id", HL_CONSTANT_ID, 1, 1},
    {"input_attachment_index", HL_ATTACHMENT, 1, 1},
    {"offset", HL_OFFSET, 1, 1},
    {"numthreads", HL_THREADS_X, 3, 3},
    {"unroll", HL_UNROLL_LIMIT, 0, 1},
};

static const struct control {
    const char *name, *text;
} controls[] = {{"unroll", "[unroll]"}, {"loop", "[loop]"}, {"branch", "[branch]"}, {"flatten", "[flatten]"}};

static const struct flag {
    const char *name;
    uint32_t modifier;
} flags[] = {{"push_constant", HL_PUSH_CONSTANT}, {"earlydepthstencil", HL_EARLY_DEPTH}};

static const char formats[] =
    "rgba32f rgba16f r32f rgba8 rgba8snorm rg32f rg16f r11fg11fb10f r16f rgba16 rgb10a2 "
    "rg16 rg8 r16 r8 rgba16snorm rg16snorm rg8snorm r16snorm r8snorm rgba32i rgba16i "
    "rgba8i r32i rg32i rg16i rg8i r16i r8i rgba32ui rgba16ui rgba8ui r32ui rgb10a2ui "
    "rg32ui rg16ui rg8ui r16ui r8ui ";

/* Hints, and what only other stages or other APIs read. */
static const char harmless[] =
    "fastopt allow_uav_condition forcecase call noinline RootSignature domain "
    "maxvertexcount instance partitioning outputtopology outputcontrolpoints "
    "patchconstantfunc maxtessfactor shader nonwritable nonreadable std140 std430 ";

/* Ignoring one of these would change what the shader does. */
static const char refused[] =
    "index combinedImageSampler shader_record_nv shader_record_ext post_depth_coverage "
    "WaveSize clipplanes align ";

hl_decl hl_new_decl(const hl_unit *u)
{
    hl_decl decl = {.token = u->token, .name = {"", 0}};
    memset(decl.settings, 0xFF, sizeof decl.settings);
    return decl;
}

static efc_str parse_quoted_argument(hl_unit *u)
{
    hl_expect(u, "(");
    if (u->token->kind != HL_QUOTED || u->token->text.size < 2)
        hl_fail_expected(u, "a string");
    efc_str text = hl_next(u)->text;
    hl_expect(u, ")");
    return (efc_str){text.data + 1, text.size - 2};
}

static void set_format(hl_unit *u, hl_decl *decl, efc_str name)
{
    if (!hl_is_listed(name, formats))
        hl_fail(u, "'%.*s' is no image format; write one such as rgba8, rgba16f or r32ui", EFC_FMT(name));
    decl->format = hl_string(u, name);
}

static void parse_numbers(hl_unit *u, hl_decl *decl, const struct numbered *row)
{
    uint32_t count = 0;
    if (hl_accept(u, "=")) {
        decl->settings[row->first + count++] = hl_parse_count(u, row->name);
    } else if (hl_accept(u, "(")) {
        while (count < row->most && !hl_is(u->token, ")") && (!count || hl_accept(u, ",")))
            decl->settings[row->first + count++] = hl_parse_count(u, row->name);
        hl_expect(u, ")");
    }
    if (count < row->least)
        hl_fail(u, "'%s' needs %u number%s", row->name, row->least, efc_plural(row->least));
}

/* Returns whether it knows the name. */
static bool apply_attribute(hl_unit *u, hl_decl *decl, efc_str name)
{
    bool is_known = false;
    for (size_t i = 0; i < EFC_COUNT(controls); i++)
        if (hl_equal_any_case(name, controls[i].name))
            decl->control = controls[i].text, is_known = true;
    for (size_t i = 0; i < EFC_COUNT(flags); i++)
        if (hl_equal_any_case(name, flags[i].name))
            decl->modifiers |= flags[i].modifier, is_known = true;
    for (size_t i = 0; i < EFC_COUNT(numbered); i++)
        if (hl_equal_any_case(name, numbered[i].name))
            parse_numbers(u, decl, &numbered[i]), is_known = true;
    size_t prefix = strlen("format_");
    if (efc_str_is(name, "global_cbuffer_binding"))
        parse_numbers(u, &u->loose_decl, &numbered[0]);
    else if (efc_str_is(name, "builtin"))
        decl->built_in = parse_quoted_argument(u);
    else if (efc_str_is(name, "image_format"))
        set_format(u, decl, parse_quoted_argument(u));
    else if (name.size > prefix && memcmp(name.data, "format_", prefix) == 0)
        set_format(u, decl, (efc_str){name.data + prefix, name.size - prefix});
    else
        return is_known;
    return true;
}

static void parse_attribute(hl_unit *u, hl_decl *decl)
{
    efc_str name = hl_expect_name(u, "an attribute")->text;
    if (hl_accept(u, "::"))
        name = hl_expect_name(u, "an attribute")->text;
    if (apply_attribute(u, decl, name))
        return;
    if (hl_is_listed(name, refused))
        hl_fail(u, "the attribute '%.*s' is not supported; remove it", EFC_FMT(name));
    if (!hl_is_listed(name, harmless))
        hl_warn(u, "the unknown attribute '%.*s' is ignored", EFC_FMT(name));
    if (hl_is(u->token, "("))
        hl_skip_brackets(u, "(", ")");
}

static void parse_attribute_list(hl_unit *u, hl_decl *decl, const char *close)
{
    while (!hl_accept(u, close)) {
        parse_attribute(u, decl);
        if (!hl_is(u->token, close))
            hl_expect(u, ",");
    }
}

void hl_parse_attributes(hl_unit *u, hl_decl *decl)
{
    while (hl_accept(u, "[")) {
        bool is_doubled = hl_accept(u, "[");
        parse_attribute_list(u, decl, "]");
        if (is_doubled)
            hl_expect(u, "]");
    }
}

void hl_parse_layout(hl_unit *u, hl_decl *decl)
{
    hl_expect(u, "(");
    parse_attribute_list(u, decl, ")");
}

/* The number in a word such as "t3" or "space1". */
static uint32_t number_after(hl_unit *u, const hl_token *word, size_t prefix)
{
    enum { LIMIT = 1 << 20 };
    uint32_t value = 0;
    bool is_number = word->text.size > prefix;
    for (size_t i = prefix; is_number && i < word->text.size; i++) {
        uint32_t digit = (uint32_t)(word->text.data[i] - '0');
        value = value * 10 + digit;
        is_number = digit <= 9 && value < LIMIT;
    }
    if (!is_number)
        hl_fail(u, "'%.*s' is no register; write one such as b0, t1, s2, u3 or c4", EFC_FMT(word->text));
    return value;
}

static bool has_prefix(const hl_token *word, const char *prefix)
{
    return word->text.size >= strlen(prefix) &&
           hl_equal_any_case((efc_str){word->text.data, strlen(prefix)}, prefix);
}

static void parse_register(hl_unit *u, hl_decl *decl)
{
    hl_expect(u, "(");
    hl_decl other_stage = *decl;
    const hl_token *word = hl_expect_name(u, "a register");
    if (word->text.size > 1 && word->text.data[1] == 's' && hl_accept(u, ",")) {
        decl = has_prefix(word, smap_stage_name(u->program->stage)) ? decl : &other_stage;
        word = hl_expect_name(u, "a register");
    }
    if (!has_prefix(word, "space")) {
        decl->register_class = (char)(*word->text.data | ' ');
        decl->settings[HL_REGISTER] = word->text.size > 1    ? number_after(u, word, 1)
                                      : hl_is(u->token, "[") ? 0
                                                             : SMAP_NONE;
        if (hl_accept(u, "[")) {
            decl->settings[HL_REGISTER] += hl_parse_count(u, "a register's offset");
            hl_expect(u, "]");
        }
        word = hl_accept(u, ",") ? hl_expect_name(u, "a register space") : NULL;
    }
    if (word && !has_prefix(word, "space"))
        hl_fail(u, "expected a register space such as space1, found '%.*s'", EFC_FMT(word->text));
    if (word)
        decl->settings[HL_SPACE] = number_after(u, word, strlen("space"));
    hl_expect(u, ")");
}

static void parse_packoffset(hl_unit *u, hl_decl *decl)
{
    hl_expect(u, "(");
    const hl_token *word = hl_expect_name(u, "a register such as c0");
    if (!has_prefix(word, "c"))
        hl_fail(u, "packoffset needs a register such as c0");
    uint32_t offset = word->text.size > 1 ? number_after(u, word, 1) * 16 : 0;
    if (hl_accept(u, ".")) {
        static const char letters[] = "xyzwrgba";
        word = hl_expect_name(u, "x, y, z or w");
        const char *letter = strchr(letters, *word->text.data);
        if (!letter || word->text.size != 1)
            hl_fail(u, "expected x, y, z or w, found '%.*s'", EFC_FMT(word->text));
        offset += (uint32_t)(letter - letters) % 4 * 4;
    }
    decl->settings[HL_OFFSET] = offset;
    hl_expect(u, ")");
}

static void skip_annotations(hl_unit *u)
{
    /* Every annotation ends with a semicolon, and its type may hold a ">". */
    do
        hl_next(u);
    while (!(hl_is(u->token, ">") && (hl_is(u->at, ";") || hl_is(u->at, "<"))));
    hl_next(u);
}

void hl_parse_suffixes(hl_unit *u, hl_decl *decl)
{
    while (hl_is(u->token, "<") || hl_is(u->token, ":")) {
        if (!hl_accept(u, ":"))
            skip_annotations(u);
        else if (hl_accept(u, "register"))
            parse_register(u, decl);
        else if (hl_accept(u, "packoffset"))
            parse_packoffset(u, decl);
        else if (hl_is(u->token + 1, "(") && hl_accept(u, "layout"))
            hl_parse_layout(u, decl);
        else if (u->token->kind == HL_NUMBER)
            hl_fail(u, "bit-fields are not supported; use masks and shifts");
        else
            decl->semantic = hl_expect_name(u, "a semantic")->text;
    }
}
