in vec2 corner;

void main() {
    gl_Position = vec4(2.0 * corner, 0.0, 1.0);  // a disc wide enough to cover the screen
}
