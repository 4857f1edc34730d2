flags='-mv60 -G0'
runner='qemu-hexagon -cpu v67'
