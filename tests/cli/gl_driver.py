"""Compiles and links GLSL with the system's OpenGL and OpenGL ES driver, through EGL and with no display."""
import ctypes
from ctypes import POINTER, byref, c_char_p, c_int, c_uint, c_void_p

EGL_PLATFORM_SURFACELESS, EGL_OPENGL_API, EGL_OPENGL_ES_API = 0x31DD, 0x30A2, 0x30A0
EGL_MAJOR, EGL_MINOR, EGL_NONE = 0x3098, 0x30FB, 0x3038
COMPILE_STATUS, LINK_STATUS = 0x8B81, 0x8B82
UNIFORM, UNIFORM_BLOCK, PROGRAM_INPUT, SHADER_STORAGE_BLOCK = 0x92E1, 0x92E2, 0x92E3, 0x92E6
STAGES = {"vs": 0x8B31, "ps": 0x8B30, "cs": 0x91B9}


class Driver:
    """One context for each API. A shader's #version line decides which rules it must follow."""

    def __init__(self):
        self.egl = ctypes.CDLL("libEGL.so.1")
        for name in ("eglGetPlatformDisplay", "eglCreateContext", "eglGetProcAddress"):
            getattr(self.egl, name).restype = c_void_p
        self.display = c_void_p(self.egl.eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS, None, None))
        assert self.egl.eglInitialize(self.display, None, None), "no EGL driver"
        self.contexts = {}

    def use(self, es):
        api, major, minor = (EGL_OPENGL_ES_API, 3, 1) if es else (EGL_OPENGL_API, 4, 3)
        self.egl.eglBindAPI(api)
        if api not in self.contexts:
            attributes = (c_int * 5)(EGL_MAJOR, major, EGL_MINOR, minor, EGL_NONE)
            self.contexts[api] = c_void_p(self.egl.eglCreateContext(self.display, None, None, attributes))
        assert self.egl.eglMakeCurrent(self.display, None, None, self.contexts[api]), "no context"

    def gl(self, name, *args):
        types = [c_uint if isinstance(arg, int) else c_void_p for arg in args]
        return ctypes.CFUNCTYPE(c_int, *types)(self.egl.eglGetProcAddress(b"gl" + name.encode()))(*args)

    def check(self, kind, handle, status, text):
        passed, log = c_int(), ctypes.create_string_buffer(4096)
        self.gl(f"Get{kind}iv", handle, status, byref(passed))
        self.gl(f"Get{kind}InfoLog", handle, len(log), None, log)
        assert passed.value, f"{log.value.decode()}\n{text}"

    def link(self, target, stages):
        """Return the program, or fail with the driver's log."""
        self.use(target.startswith("essl"))
        program = self.gl("CreateProgram")
        for stage, text in stages.items():
            shader = self.gl("CreateShader", STAGES[stage])
            self.gl("ShaderSource", shader, 1, ctypes.cast((c_char_p * 1)(text.encode()), POINTER(c_char_p)), None)
            self.gl("CompileShader", shader)
            self.check("Shader", shader, COMPILE_STATUS, text)
            self.gl("AttachShader", program, shader)
        self.gl("LinkProgram", program)
        self.check("Program", program, LINK_STATUS, "\n".join(stages.values()))
        return program

    def has(self, program, interface, name):
        return self.gl("GetProgramResourceIndex", program, interface, name.encode()) != -1
