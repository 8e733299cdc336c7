// Comes before every shader.

vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-30));
}

// pow() is undefined at 0 and below.
float power(float base, float exponent) {
    return pow(max(base, 1e-12), exponent);
}

vec3 to_srgb(vec3 color) {
    vec3 curve = 1.055 * pow(max(color, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, color * 12.92, lessThan(color, vec3(0.0031308)));
}

vec3 to_linear(vec3 color) {
    vec3 curve = pow((color + 0.055) / 1.055, vec3(2.4));
    return mix(curve, color / 12.92, lessThan(color, vec3(0.04045)));
}

// The canvas's attachments, with or without anti-aliasing: texelFetch() takes a sample or level 0.
#if SAMPLES > 1
#define Samples sampler2DMS
#else
#define Samples sampler2D
#endif
