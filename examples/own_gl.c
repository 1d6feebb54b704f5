/* Draws an effect with only the loader and plain OpenGL, as an engine with its own renderer does.
 *
 *     effectc build examples/assets -o examples.shadermap
 *     own_gl examples.shadermap ripples.png [KEYWORD...] */
#include <shadermap/shadermap.h>

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "picture.h"

enum { SIZE = 512 };

static void require(bool holds, const char *otherwise)
{
    if (!holds) {
        fprintf(stderr, "own_gl: %s\n", otherwise);
        exit(1);
    }
}

static void check(smap_result result)
{
    require(result == SMAP_OK, smap_result_string(result));
}

static void start_gl(void)
{
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "cannot start EGL");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    require(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "no OpenGL 3.3");

    GLuint color, framebuffer, vertex_array;
    glGenRenderbuffers(1, &color);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIZE, SIZE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    glViewport(0, 0, SIZE, SIZE);
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
}

static void attach(GLuint program, GLenum kind, const smap_archive *map, smap_shader shader)
{
    size_t size;
    check(smap_code_size(map, shader, SMAP_TARGET_GLSL, &size));
    char *code = malloc(size);
    check(code ? smap_code_fetch(map, shader, SMAP_TARGET_GLSL, code, size, NULL) : SMAP_ERROR_OUT_OF_MEMORY);
    GLuint object = glCreateShader(kind);
    glShaderSource(object, 1, (const char *const *)&code, NULL);
    glCompileShader(object);
    glAttachShader(program, object);
    free(code);
}

/* Fills a block with the effect's defaults, at the offsets that reflection gives, and binds it. */
static void bind_block(GLuint program, const smap_effect *effect, const smap_resource *block)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, block->gl_index, buffer);
    glBufferData(GL_UNIFORM_BUFFER, block->size, NULL, GL_STATIC_DRAW);
    for (const smap_uniform *member = block->members; member < block->members + block->member_count; member++)
        for (const smap_property *property = effect->properties;
             property < effect->properties + effect->property_count; property++)
            if (strcmp(member->name, property->name) == 0)
                glBufferSubData(GL_UNIFORM_BUFFER, member->offset,
                                (GLsizeiptr)(property->value_count * sizeof(float)), property->values);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, block->gl_name), block->gl_index);
}

int main(int argc, char **argv)
{
    require(argc >= 3, "usage: own_gl MAP FILE.png [KEYWORD...]");
    smap_archive *map;
    uint32_t index;
    const smap_effect *effect;
    smap_key key = 0;
    smap_variant variant;
    const smap_reflection *reflection;
    check(smap_open(&(smap_desc){.path = argv[1]}, &map));
    check(smap_effect_find(map, "Ripples", &index));
    check(smap_effect_load(map, index, &effect));
    check(smap_key_resolve(&effect->passes[0], (const char *const *)argv + 3, (size_t)argc - 3, &key));
    check(smap_variant_find(&effect->passes[0], key, &variant));
    check(smap_reflection_load(map, variant.shaders[SMAP_STAGE_PS], SMAP_TARGET_GLSL, &reflection));

    start_gl();
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, map, variant.shaders[SMAP_STAGE_VS]);
    attach(program, GL_FRAGMENT_SHADER, map, variant.shaders[SMAP_STAGE_PS]);
    glLinkProgram(program);
    glUseProgram(program);
    for (uint32_t i = 0; i < reflection->resource_count; i++)
        if (reflection->resources[i].used && reflection->resources[i].kind == SMAP_RESOURCE_UNIFORM_BLOCK)
            bind_block(program, effect, &reflection->resources[i]);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    /* In the portable clip space the top row comes first, as image files have it. */
    static uint8_t pixels[SIZE * SIZE * 4];
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    require(glGetError() == GL_NO_ERROR, "OpenGL could not draw the effect");
    smap_free(map, reflection);
    smap_free(map, effect);
    smap_close(map);
    return !save_picture(argv[2], pixels, SIZE, SIZE);
}
