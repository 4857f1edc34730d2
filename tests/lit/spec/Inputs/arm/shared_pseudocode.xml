<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for these tests, in the schema of Arm's AArch32 XML. -->
<instructionsection id="shared_pseudocode" type="pseudocode">
  <ps_section>
    <ps name="shared/everything"><pstext section="Functions">
enumeration AccType {AccType_NORMAL, AccType_VEC};

bits(W) Lane[bits(N) whole, integer i, integer W]
    return whole&lt;i*W +: W&gt;;
bits(W) Lane[bits(N) whole, integer i]
    return Lane[whole, i, W];
Lane[bits(N) &amp;whole, integer i] = bits(W) part
    whole&lt;i*W +: W&gt; = part;

// It cannot be read, which must not matter to the others.
array integer Unread[0..3];

bits(32) Turn(bits(8) byte, integer places)
    wide = Replicate('0', 24):byte;
    return (wide:wide)&lt;places+31:places&gt;;

(bits(N), bits(4)) Sum(bits(N) a, bits(N) b)
    total = a + b;
    overflows = (a EOR total) AND (b EOR total);
    return (total, total&lt;N-1&gt; : (if UInt(total) == 0 then '1' else '0') : (UInt(a) + UInt(b))&lt;N&gt; : overflows&lt;N-1&gt;);

boolean Passes(bits(4) code)
    less = PSTATE.N EOR PSTATE.V;
    tests = '1' : NOT(less OR PSTATE.Z) : NOT less : (PSTATE.C AND NOT PSTATE.Z) : PSTATE.&lt;V,N,C,Z&gt;;
    return tests&lt;UInt(code&lt;3:1&gt;)&gt; != code&lt;0&gt;;
</pstext></ps>
  </ps_section>
</instructionsection>
