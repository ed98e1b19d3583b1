<?xml version="1.0" encoding="UTF-8"?>
<bulletml>
  <!-- Twelve hours, each of which curls outward and then strikes. -->
  <action label="top">
    <actionRef label="dial"><param>1</param></actionRef>
    <actionRef label="dial"><param>-1</param></actionRef>
  </action>

  <!-- $1 is the way round. -->
  <action label="dial">
    <fire>
      <direction type="absolute">$rand * 30</direction>
      <bulletRef label="hour"><param>$1</param></bulletRef>
    </fire>
    <repeat>
      <times>11</times>
      <action>
        <wait>2</wait>
        <fire>
          <direction type="sequence">30 * $1</direction>
          <bulletRef label="hour"><param>$1</param></bulletRef>
        </fire>
      </action>
    </repeat>
    <wait>70 - $rank * 25</wait>
  </action>

  <bullet label="hour">
    <speed>2.6</speed>
    <action>
      <changeSpeed><speed>0.4</speed><term>60</term></changeSpeed>
      <changeDirection><direction type="sequence">1.2 * $1</direction><term>60</term></changeDirection>
      <wait>60</wait>
      <fire><direction type="relative">0</direction><speed>1</speed><bullet/></fire>
      <repeat>
        <times>3 + $rank * 3</times>
        <action>
          <fire>
            <direction type="sequence">-7 * $1</direction>
            <speed type="sequence">0.12</speed>
            <bullet/>
          </fire>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>
</bulletml>
