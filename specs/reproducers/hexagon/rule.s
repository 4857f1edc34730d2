    .text
    .globl rule
rule:
{{code}}    jumpr r31
