	.attribute	4, 68	// Tag_arch
	.attribute	10, 1	// Tag_cabac
	.file	"in.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	4
	.type	f,@function
f:                                      // @f
// %bb.0:
	{
		p0 = cmp.gt(r0,##2147483647)
	}
	{
		r0 = p0
		jumpr r31
	}
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
