<?xml version="1.0" encoding="UTF-8"?>
<!-- See docs/select.md. Of several recipes for one job, the first that the features allow and that encodes is used. -->
<recipes comment="//">
  <copy class="gpr gpr_pair" code="%to = %from"/>
  <copy class="pred" code="%to = or(%from,%from)"/>
  <copy class="hvx64 hvx128" code="%to = %from"/>
  <copy class="hvx64_pair hvx128_pair" code="%to:lo = %from:lo; %to:hi = %from:hi"/>
  <copy class="hvx64_pred hvx128_pred" code="%to = or(%from,%from)"/>

  <!-- The stack is not aligned for vectors. -->
  <spill class="gpr" code="memw(%stack+#${offset}) = %r"/>
  <spill class="gpr_pair" code="memd(%stack+#${offset}) = %r"/>
  <spill class="pred" temps="gpr" code="%t0 = %r; memw(%stack+#${offset}) = %t0"/>
  <spill class="hvx64 hvx128" temps="gpr" code="%t0 = add(%stack,#${offset}); vmemu(%t0+#0) = %r"/>
  <spill class="hvx64_pair hvx128_pair" temps="gpr"
         code="%t0 = add(%stack,#${offset}); vmemu(%t0+#0) = %r:lo; vmemu(%t0+#1) = %r:hi"/>
  <spill class="hvx64_pred" temps="gpr hvx64"
         code="%t0 = #-1; %t1 = vand(%r,%t0); %t0 = add(%stack,#${offset}); vmemu(%t0+#0) = %t1"/>
  <spill class="hvx128_pred" temps="gpr hvx128"
         code="%t0 = #-1; %t1 = vand(%r,%t0); %t0 = add(%stack,#${offset}); vmemu(%t0+#0) = %t1"/>
  <reload class="gpr" code="%r = memw(%stack+#${offset})"/>
  <reload class="gpr_pair" code="%r = memd(%stack+#${offset})"/>
  <reload class="pred" temps="gpr" code="%t0 = memw(%stack+#${offset}); %r = %t0"/>
  <reload class="hvx64 hvx128" temps="gpr" code="%t0 = add(%stack,#${offset}); %r = vmemu(%t0+#0)"/>
  <reload class="hvx64_pair hvx128_pair" temps="gpr"
          code="%t0 = add(%stack,#${offset}); %r:lo = vmemu(%t0+#0); %r:hi = vmemu(%t0+#1)"/>
  <reload class="hvx64_pred" temps="gpr hvx64"
          code="%t0 = add(%stack,#${offset}); %t1 = vmemu(%t0+#0); %t0 = #-1; %r = vand(%t1,%t0)"/>
  <reload class="hvx128_pred" temps="gpr hvx128"
          code="%t0 = add(%stack,#${offset}); %t1 = vmemu(%t0+#0); %t0 = #-1; %r = vand(%t1,%t0)"/>

  <grow code="%stack = add(%stack,#-${size})"/>
  <shrink code="%stack = add(%stack,#${size})"/>
  <return code="jumpr r31"/>
  <trap code="jumpr r31"/>

  <jump code="jump"/>
  <if class="pred" code="if (%) jump:nt"/>
  <unless class="pred" code="if (!%) jump:nt"/>

  <pool code="%r = ##${symbol}" like="%r = ##0"/>
  <global code="%r = ##${symbol}" like="%r = ##0"/>
</recipes>
