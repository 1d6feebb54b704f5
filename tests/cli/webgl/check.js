// Compiles and links every shader of an `effectc export`, draws one pixel of Lit, and reports as JSON.
"use strict";

function load(name) {
    const request = new XMLHttpRequest();
    request.open("GET", name, false); // so that the page is complete when it has loaded
    request.send();
    if (request.status !== 200)
        throw new Error(`${name}: ${request.status}`);
    return request.responseText;
}

class Exported {
    constructor(doc, target, contextKind) {
        this.doc = doc;
        this.target = target;
        this.gl = Object.assign(document.createElement("canvas"), { width: 1, height: 1 })
                      .getContext(contextKind, { antialias: false });
        if (!this.gl)
            throw new Error(`no ${contextKind} context`);
        this.shaders = new Map();
    }

    reflection(number) {
        return this.doc.reflections[this.doc.shaders[number][this.target].reflection];
    }

    compile(number) {
        if (!this.shaders.has(number)) {
            const gl = this.gl, entry = this.doc.shaders[number];
            for (const extension of this.reflection(number).extensions ?? [])
                gl.getExtension(extension.replace(/^GL_/, ""));
            const shader = gl.createShader(entry.stage === "vs" ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
            gl.shaderSource(shader, load(entry[this.target].file));
            gl.compileShader(shader);
            this.shaders.set(number, shader);
        }
        return this.shaders.get(number);
    }

    link(variant) {
        const gl = this.gl, program = gl.createProgram(), shaders = [variant.vs, variant.ps].map(n => this.compile(n));
        shaders.forEach(shader => gl.attachShader(program, shader));
        for (const input of this.reflection(variant.vs).inputs ?? [])
            if (input.used)
                gl.bindAttribLocation(program, input.location, input.glName);
        gl.linkProgram(program);
        if (!gl.getProgramParameter(program, gl.LINK_STATUS))
            throw new Error(shaders.map(s => gl.getShaderInfoLog(s)).join("") + gl.getProgramInfoLog(program));
        return program;
    }

    // Links enough variants to use each shader once, and returns the failures.
    linkAll() {
        const failures = [];
        for (const effect of this.doc.effects)
            for (const variant of effect.passes.flatMap(pass => pass.variants))
                if (!this.shaders.has(variant.vs) || !this.shaders.has(variant.ps))
                    try {
                        this.gl.deleteProgram(this.link(variant));
                    } catch (error) {
                        failures.push(`${effect.name} [${variant.keywords}]: ${error.message}`);
                    }
        return failures;
    }

    setPlainUniforms(program, block, values) {
        for (const member of block.members.filter(m => m.glName && values[m.name])) {
            const location = this.gl.getUniformLocation(program, member.glName);
            if (member.rows > 1)
                this.gl[`uniformMatrix${member.rows}fv`](location, false, values[member.name]);
            else
                this.gl[`uniform${member.columns}fv`](location, values[member.name]);
        }
    }

    setBlock(program, block, values) {
        const gl = this.gl, bytes = new DataView(new ArrayBuffer(block.size));
        for (const member of block.members)
            (values[member.name] ?? []).forEach((value, i) => {
                const row = Math.floor(i / member.columns), column = i % member.columns;
                const [major, minor] = member.rowMajor || member.rows === 1 ? [row, column] : [column, row];
                bytes.setFloat32(member.offset + major * (member.matrixStride ?? 0) + minor * 4, value, true);
            });
        gl.bindBufferBase(gl.UNIFORM_BUFFER, block.glIndex, gl.createBuffer());
        gl.bufferData(gl.UNIFORM_BUFFER, bytes, gl.STATIC_DRAW);
        gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, block.glName), block.glIndex);
    }

    setAttributes(inputs, attributes) {
        const gl = this.gl;
        for (const input of inputs.filter(i => i.used)) {
            const data = attributes[input.semantic];
            gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
            gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(data.flat()), gl.STATIC_DRAW);
            gl.vertexAttribPointer(input.location, data[0].length, gl.FLOAT, false, 0, 0);
            gl.enableVertexAttribArray(input.location);
        }
    }

    // One triangle with an effect's first variant. Every texture is white.
    draw(job) {
        const gl = this.gl, effect = this.doc.effects.find(e => e.name === job.effect);
        const variant = effect.passes[0].variants.find(v => v.keywords.length === 0), program = this.link(variant);
        const values = { ...Object.fromEntries(effect.properties.map(p => [p.name, p.values])), ...job.uniforms };
        gl.useProgram(program);
        for (const block of [variant.vs, variant.ps].flatMap(n => this.reflection(n).resources))
            if (block.used && block.members)
                this[this.target === "essl100" ? "setPlainUniforms" : "setBlock"](program, block, values);
        this.setAttributes(this.reflection(variant.vs).inputs, job.attributes);
        gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4).fill(255));
        gl.frontFace(gl.CW); // portable shaders flip y
        gl.enable(gl.CULL_FACE);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
        const pixel = new Uint8Array(4);
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
        return [...pixel];
    }
}

function check(target, contextKind) {
    try {
        const exported = new Exported(JSON.parse(load("index.json")), target, contextKind);
        const failures = exported.linkAll(), pixel = exported.draw(JSON.parse(load("job.json")));
        return { failures, pixel, shaders: exported.shaders.size, glError: exported.gl.getError() };
    } catch (error) {
        return { failures: [error.stack] };
    }
}

document.getElementById("result").textContent =
    JSON.stringify({ essl: check("essl", "webgl2"), essl100: check("essl100", "webgl") });
