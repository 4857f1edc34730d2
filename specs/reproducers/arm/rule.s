    .text
    .globl rule
rule:
{{code}}    bx lr
