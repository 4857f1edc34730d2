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
		v1:0.w = vmpy(v1.h,v0.h)
		r7 = #-4
		r0 = #9
	}
	{
		v1:0 = vshuff(v1,v0,r7)
	}
	{
		v0.uw = vlsr(v0.uw,r0)
	}
	{
		v1.uw = vlsr(v1.uw,r0)
	}
	{
		v0.h = vpacke(v1.w,v0.w)
		jumpr r31
	}
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
