    .text
    .globl rule
rule:
{{code}}    retq
