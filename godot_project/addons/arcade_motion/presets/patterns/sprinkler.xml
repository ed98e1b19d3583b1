<?xml version="1.0" encoding="UTF-8"?>
<bulletml>
  <!-- Sweeps once round. A higher rank puts the bullets closer together. -->
  <action label="top">
    <repeat>
      <times>20 + $rank * 40</times>
      <action>
        <fire>
          <direction type="sequence">360 / (20 + $rank * 40)</direction>
          <bulletRef label="drop"/>
        </fire>
        <wait>2</wait>
      </action>
    </repeat>
  </action>

  <!-- Slows down, and splits in two. -->
  <bullet label="drop">
    <speed>3</speed>
    <action>
      <changeSpeed><speed>0.5</speed><term>40</term></changeSpeed>
      <wait>50</wait>
      <fire><direction type="relative">-30</direction><speed>2</speed><bullet/></fire>
      <fire><direction type="relative">30</direction><speed>2</speed><bullet/></fire>
      <vanish/>
    </action>
  </bullet>
</bulletml>
