flags=-mno-sse
runner=$([ "$(uname -m)" = x86_64 ] || echo qemu-x86_64 -cpu max)
