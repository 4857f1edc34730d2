flags=-marm
runner='qemu-arm -cpu max'
