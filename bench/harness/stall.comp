// Keeps the GPU busy for about a millisecond with one invocation, without evicting its caches. The
// buffer holds one word, which stops the compiler from removing the loop.
layout(local_size_x = 1) in;

layout(std430, binding = 0) buffer State {
    uint state;
};

void main() {
    uint value = state;
    for (int i = 0; i < 60000; i++) {
        value = (value ^ (value >> 15)) * 0x9E3779B1u + 1u;
        value = (value ^ (value >> 13)) * 0x85EBCA6Bu;
    }
    state = value;
}
