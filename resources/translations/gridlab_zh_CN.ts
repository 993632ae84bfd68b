<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
  <context>
    <name>gridlab</name>
    <message>
      <source> and </source>
      <translation>，</translation>
    </message>
    <message>
      <source> or </source>
      <translation> 或 </translation>
    </message>
    <message>
      <source>&amp;About gridlab</source>
      <translation>关于 gridlab(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;Agent and world</source>
      <translation>智能体与世界(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;Backup diagram</source>
      <translation>回溯图</translation>
    </message>
    <message>
      <source>&amp;Check my work…</source>
      <translation>检查我的作业(&amp;C)…</translation>
    </message>
    <message>
      <source>&amp;Compare</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>&amp;Copy map</source>
      <translation>复制地图(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Drive</source>
      <translation>手动驾驶(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Edit</source>
      <translation>编辑(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;Export</source>
      <translation>导出(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Finish episode</source>
      <translation>完成回合</translation>
    </message>
    <message>
      <source>&amp;Finish sweep</source>
      <translation>完成遍历</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>帮助(&amp;H)</translation>
    </message>
    <message>
      <source>&amp;Keep these edits</source>
      <translation>保留这些编辑(&amp;K)</translation>
    </message>
    <message>
      <source>&amp;Keyboard shortcuts</source>
      <translation>键盘快捷键(&amp;K)</translation>
    </message>
    <message>
      <source>&amp;Learn</source>
      <translation>学习</translation>
    </message>
    <message>
      <source>&amp;Lessons</source>
      <translation>课程(&amp;L)</translation>
    </message>
    <message>
      <source>&amp;Map as a picture…</source>
      <translation>地图图片(&amp;M)…</translation>
    </message>
    <message>
      <source>&amp;New…</source>
      <translation>新建(&amp;N)…</translation>
    </message>
    <message>
      <source>&amp;Open…</source>
      <translation>打开(&amp;O)…</translation>
    </message>
    <message>
      <source>&amp;Paste map</source>
      <translation>粘贴地图(&amp;P)</translation>
    </message>
    <message>
      <source>&amp;Pause</source>
      <translation>暂停</translation>
    </message>
    <message>
      <source>&amp;Play</source>
      <translation>播放</translation>
    </message>
    <message>
      <source>&amp;Plot as a picture…</source>
      <translation>曲线图片(&amp;P)…</translation>
    </message>
    <message>
      <source>&amp;Pseudo-code</source>
      <translation>伪代码</translation>
    </message>
    <message>
      <source>&amp;Q-learning would differ</source>
      <translation>Q 学习会有所不同(&amp;Q)</translation>
    </message>
    <message>
      <source>&amp;Quit</source>
      <translation>退出(&amp;Q)</translation>
    </message>
    <message>
      <source>&amp;Redo</source>
      <translation>重做(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Reset</source>
      <translation>重置</translation>
    </message>
    <message>
      <source>&amp;Return along the route</source>
      <translation>沿途回报(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Returns…</source>
      <translation>回报(&amp;R)…</translation>
    </message>
    <message>
      <source>&amp;Run</source>
      <translation>运行(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Save</source>
      <translation>保存(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Step</source>
      <translation>单步(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Table of values</source>
      <translation>价值表(&amp;T)</translation>
    </message>
    <message>
      <source>&amp;Table of values…</source>
      <translation>价值表(&amp;T)…</translation>
    </message>
    <message>
      <source>&amp;Undo</source>
      <translation>撤销(&amp;U)</translation>
    </message>
    <message>
      <source>&amp;Update and plot</source>
      <translation>更新与曲线(&amp;U)</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>视图(&amp;V)</translation>
    </message>
    <message>
      <source>&amp;Worksheet…</source>
      <translation>练习题(&amp;W)…</translation>
    </message>
    <message>
      <source>&amp;Your turn</source>
      <translation>轮到你了(&amp;Y)</translation>
    </message>
    <message>
      <source>({row},{column}) stays open, because a jump leads there</source>
      <translation>({row},{column}) 是跳转的目标，须保持畅通</translation>
    </message>
    <message>
      <source>+= in place of =, which counts Q(S,A) twice</source>
      <translation>把 = 写成了 +=，Q(S,A) 被算了两次</translation>
    </message>
    <message>
      <source>+Q(S,A) in place of −Q(S,A)</source>
      <translation>把 −Q(S,A) 写成了 +Q(S,A)</translation>
    </message>
    <message>
      <source>, </source>
      <translation>、</translation>
    </message>
    <message>
      <source>, and </source>
      <translation>，并且</translation>
    </message>
    <message>
      <source>, or </source>
      <translation>，或者</translation>
    </message>
    <message>
      <source>1 episode</source>
      <translation>1 个回合</translation>
    </message>
    <message>
      <source>1 step</source>
      <translation>1 步</translation>
    </message>
    <message>
      <source>1 − ε given to each tied action</source>
      <translation>每个并列的动作都分到了 1 − ε</translation>
    </message>
    <message>
      <source>1/n</source>
      <translation>1/n</translation>
    </message>
    <message>
      <source>2 moves</source>
      <translation>2 个方向</translation>
    </message>
    <message>
      <source>4 moves</source>
      <translation>4 个方向</translation>
    </message>
    <message>
      <source>5 moves</source>
      <translation>5 种动作</translation>
    </message>
    <message>
      <source>8 moves</source>
      <translation>8 个方向</translation>
    </message>
    <message>
      <source>9 moves</source>
      <translation>9 种动作</translation>
    </message>
    <message>
      <source>; </source>
      <translation>；</translation>
    </message>
    <message>
      <source>= in place of +=</source>
      <translation>把 += 写成了 =</translation>
    </message>
    <message>
      <source>A &amp;change of the selected state's greedy action</source>
      <translation>所选状态的贪心动作改变(&amp;C)</translation>
    </message>
    <message>
      <source>A &amp;fall</source>
      <translation>坠落(&amp;F)</translation>
    </message>
    <message>
      <source>A &amp;surprise (TD error) above…</source>
      <translation>意外程度（TD 误差）超过(&amp;S)…</translation>
    </message>
    <message>
      <source>A &amp;visit to the selected state</source>
      <translation>到达所选状态(&amp;V)</translation>
    </message>
    <message>
      <source>A CSV file with a row for each step. It shows the first wrong update and its cause. Its first row names these columns, where the last is Q(S,A) after the update:</source>
      <translation>每步一行的 CSV 文件，可以找出第一个错误的更新及其原因。首行写明以下各列，最后一列是更新后的 Q(S,A)：</translation>
    </message>
    <message>
      <source>A and B (the same steps)</source>
      <translation>A 和 B（相同的步）</translation>
    </message>
    <message>
      <source>A backup is Σ p × [R + γ × V(S′)], over the outcomes of an action.</source>
      <translation>一次回溯是对某个动作的各种结果求 Σ p × [R + γ × V(S′)]。</translation>
    </message>
    <message>
      <source>A chance must be from 0 to 1, not {value}</source>
      <translation>概率须在 0 到 1 之间，而不是 {value}</translation>
    </message>
    <message>
      <source>A change needs either at_step or at_episode</source>
      <translation>每个变化须有 at_step 或 at_episode 之一</translation>
    </message>
    <message>
      <source>A constant α keeps its values noisy. At {cell} they wobble by about ±{wobble}, and the best action leads by {gap}.</source>
      <translation>恒定的 α 让价值一直带有噪声。在 {cell}，价值的波动约为 ±{wobble}，而最优动作只领先 {gap}。</translation>
    </message>
    <message>
      <source>A copy is run unchanged, with your own rights, once you have agreed. Every update is checked.</source>
      <translation>经你同意后，以你的权限原样运行一份副本，并检查每一次更新。</translation>
    </message>
    <message>
      <source>A folder</source>
      <translation>文件夹</translation>
    </message>
    <message>
      <source>A guess cannot know what was asked for. To mark work, choose the method.</source>
      <translation>猜测无法知道题目的要求。批改作业时，请选定方法。</translation>
    </message>
    <message>
      <source>A later action is not the best, so the loop has stopped</source>
      <translation>后面有一个动作不是最好的，所以循环已停止</translation>
    </message>
    <message>
      <source>A long way round</source>
      <translation>绕远路</translation>
    </message>
    <message>
      <source>A loop pays for ever and γ is 1, so the marked cells have no finite value to learn.</source>
      <translation>有一个环路能无限获得奖励，而 γ 为 1，所以标出的格子没有有限的价值可学。</translation>
    </message>
    <message>
      <source>A loop pays forever, so with γ = 1 the best return is infinite</source>
      <translation>有一个循环能不断获得奖励，因此 γ = 1 时最优回报为无穷大</translation>
    </message>
    <message>
      <source>A map shows {one} or {other}, not both</source>
      <translation>地图只能显示 {one} 或 {other} 中的一个</translation>
    </message>
    <message>
      <source>A name is short text, a whole number or a list of whole numbers, not {value}</source>
      <translation>名称须是简短的文字、整数或整数列表，而不是 {value}</translation>
    </message>
    <message>
      <source>A never moves on</source>
      <translation>A 从未前移</translation>
    </message>
    <message>
      <source>A number or a sum</source>
      <translation>数或算式</translation>
    </message>
    <message>
      <source>A policy cannot show how it was found. Only a step log or the script can.</source>
      <translation>策略看不出它是怎样得到的，只有步日志或脚本才能说明。</translation>
    </message>
    <message>
      <source>A policy needs the columns state and action, and may have probability</source>
      <translation>策略需要 state 和 action 两列，还可以有 probability 列</translation>
    </message>
    <message>
      <source>A random action must be drawn from all of them. NumPy's randint and integers leave out their upper limit.</source>
      <translation>随机动作必须从全部动作中抽取。NumPy 的 randint 和 integers 不包含上限。</translation>
    </message>
    <message>
      <source>A random step at the edge can fall: only {careful} allows for that.</source>
      <translation>在边缘随机走一步就可能掉下去：只有 {careful} 考虑了这一点。</translation>
    </message>
    <message>
      <source>A run ends at {n:,} episodes. Reset to start anew.</source>
      <translation>一次运行最多 {n:,} 个回合。请重置后重新开始。</translation>
    </message>
    <message>
      <source>A script can be checked for {names}, not for {algorithm}</source>
      <translation>脚本可以按 {names} 检查，不能按 {algorithm} 检查</translation>
    </message>
    <message>
      <source>A script or a notebook</source>
      <translation>脚本或笔记本</translation>
    </message>
    <message>
      <source>A script runs with your own rights. It can read, change or delete your files, so run only one that you trust.</source>
      <translation>脚本以你本人的权限运行，可以读取、修改或删除你的文件，因此只运行你信任的脚本。</translation>
    </message>
    <message>
      <source>A script runs with your own rights: it can read, change and delete your files. Run only code that you trust.</source>
      <translation>脚本以你自己的权限运行：它可以读取、修改和删除你的文件。请只运行你信任的代码。</translation>
    </message>
    <message>
      <source>A second &amp;agent</source>
      <translation>第二个智能体(&amp;A)</translation>
    </message>
    <message>
      <source>A second agent needs a first one</source>
      <translation>要有第二个智能体，须先有第一个</translation>
    </message>
    <message>
      <source>A small prize close by</source>
      <translation>近处的小奖励</translation>
    </message>
    <message>
      <source>A smaller θ lets the sweeps go on.</source>
      <translation>把 θ 调小，遍历就会继续。</translation>
    </message>
    <message>
      <source>A state is the {part}.</source>
      <translation>状态是{part}。</translation>
    </message>
    <message>
      <source>A state is written ({parts}).</source>
      <translation>状态写作 ({parts})。</translation>
    </message>
    <message>
      <source>A step backs up one state, and a sweep backs up each state once.</source>
      <translation>一步回溯一个状态，一轮遍历把每个状态回溯一次。</translation>
    </message>
    <message>
      <source>A step log</source>
      <translation>单步日志</translation>
    </message>
    <message>
      <source>A step log can be checked for {names}, not for {algorithm}</source>
      <translation>单步日志可以按 {names} 检查，不能按 {algorithm} 检查</translation>
    </message>
    <message>
      <source>A step log or the script will show the first wrong update.</source>
      <translation>用单步日志或脚本可以找出第一个错误的更新。</translation>
    </message>
    <message>
      <source>A step's return is its own reward plus γ times the next step's return. Go backward through the episode, from G = 0, with G ← R + γ G.</source>
      <translation>一步的回报等于它自己的奖励加上 γ 乘以下一步的回报。从 G = 0 开始，用 G ← R + γ G 从后往前遍历这个回合。</translation>
    </message>
    <message>
      <source>A sweep has at most {most} values</source>
      <translation>参数扫描最多有 {most} 个取值</translation>
    </message>
    <message>
      <source>A synchronous sweep reads the last sweep's values; in-place reads the newest.</source>
      <translation>同步遍历读取上一轮的价值；就地遍历读取最新的价值。</translation>
    </message>
    <message>
      <source>A table</source>
      <translation>价值表</translation>
    </message>
    <message>
      <source>A table can hide a mistake. Only a step log or the script shows every update.</source>
      <translation>价值表可能掩盖错误。只有单步日志或脚本才能显示每一次更新。</translation>
    </message>
    <message>
      <source>A table cannot tell a mistake from learning that has not settled.</source>
      <translation>仅凭一张表，分不清是有错误，还是学习尚未稳定。</translation>
    </message>
    <message>
      <source>A table cannot tell a mistake from sweeps that have not settled.</source>
      <translation>仅凭一张表，分不清是有错误，还是遍历尚未稳定。</translation>
    </message>
    <message>
      <source>A title or caption has at most {most} characters</source>
      <translation>标题或说明最多 {most} 个字符</translation>
    </message>
    <message>
      <source>A visit sets the entry's trace to 1 (replacing), or adds 1 to it (accumulating).</source>
      <translation>每次访问把该项的迹置为 1（替换迹），或加 1（累积迹）。</translation>
    </message>
    <message>
      <source>A world has at most {most} changes</source>
      <translation>一个世界最多有 {most} 个变化</translation>
    </message>
    <message>
      <source>A world has either {one} or {other}, not both</source>
      <translation>世界只能有 {one} 或 {other} 之一，不能两者都有</translation>
    </message>
    <message>
      <source>A world with no map, like this one. You type its states, actions, probabilities and rewards in a table, or paste them from a spreadsheet.</source>
      <translation>像这样没有地图的世界。在表格中输入状态、动作、概率和奖励，或从电子表格粘贴。</translation>
    </message>
    <message>
      <source>A {kind} has no {key}</source>
      <translation>{kind} 没有 {key} 选项</translation>
    </message>
    <message>
      <source>A ← the A′ already chosen, or at the start a fresh choice</source>
      <translation>A ← 已选好的 A′；回合开始时则新选一个</translation>
    </message>
    <message>
      <source>A's choice</source>
      <translation>A 的选择</translation>
    </message>
    <message>
      <source>A's target counts {a} rewards, and B's {b}.</source>
      <translation>A 的目标计入 {a} 个奖励，B 的计入 {b} 个。</translation>
    </message>
    <message>
      <source>About gridlab</source>
      <translation>关于 gridlab</translation>
    </message>
    <message>
      <source>About {share:.0%} of its actions were random, to the end. That is right if you meant it, and is also what a reversed test against ε does. Give your ε (--epsilon).</source>
      <translation>直到最后仍有约 {share:.0%} 的动作是随机的。如果这是你的本意，那没有错；但把与 ε 的比较写反了也会如此。请给出你的 ε（--epsilon）。</translation>
    </message>
    <message>
      <source>About {share:.0%} of its actions were random, where ε = {epsilon} was given.</source>
      <translation>约 {share:.0%} 的动作是随机的，而给定的是 ε = {epsilon}。</translation>
    </message>
    <message>
      <source>Act at random when the random number is below ε, and greedily otherwise.</source>
      <translation>随机数小于 ε 时随机行动，否则采取贪心动作。</translation>
    </message>
    <message>
      <source>Acting</source>
      <translation>执行动作</translation>
    </message>
    <message>
      <source>Acting greedily, {agent} earns the most.</source>
      <translation>按贪心策略行动时，{agent} 得到的最多。</translation>
    </message>
    <message>
      <source>Action</source>
      <translation>动作</translation>
    </message>
    <message>
      <source>Action order</source>
      <translation>动作顺序</translation>
    </message>
    <message>
      <source>Action values</source>
      <translation>动作价值</translation>
    </message>
    <message>
      <source>Actions were read as {order}.</source>
      <translation>动作按此顺序读取：{order}。</translation>
    </message>
    <message>
      <source>Acts</source>
      <translation>生效时机</translation>
    </message>
    <message>
      <source>Add</source>
      <translation>添加</translation>
    </message>
    <message>
      <source>Add a copy of the selected agent</source>
      <translation>添加所选智能体的副本</translation>
    </message>
    <message>
      <source>Add a second agent</source>
      <translation>添加第二个智能体</translation>
    </message>
    <message>
      <source>Add a start</source>
      <translation>添加起点</translation>
    </message>
    <message>
      <source>Add a transition</source>
      <translation>添加转移</translation>
    </message>
    <message>
      <source>Add outcome</source>
      <translation>添加结果</translation>
    </message>
    <message>
      <source>After the first action, choose A greedily</source>
      <translation>第一个动作之后，贪心地选择 A</translation>
    </message>
    <message>
      <source>Agent</source>
      <translation>智能体</translation>
    </message>
    <message>
      <source>Agent and marks</source>
      <translation>智能体和标记</translation>
    </message>
    <message>
      <source>Agents</source>
      <translation>智能体</translation>
    </message>
    <message>
      <source>Agents times values must be at most {most:,}</source>
      <translation>智能体数乘以取值数不能超过 {most:,}</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>所有文件</translation>
    </message>
    <message>
      <source>All tiles, and tiles of your own</source>
      <translation>所有地块，以及自定义地块</translation>
    </message>
    <message>
      <source>Along the route they are within {near} of that answer, and {far} from this one.</source>
      <translation>沿着路线，它们与那个答案相差不到 {near}，而与这个答案相差 {far}。</translation>
    </message>
    <message>
      <source>An &amp;exploring action</source>
      <translation>探索动作(&amp;E)</translation>
    </message>
    <message>
      <source>An action is the {part}.</source>
      <translation>动作是{part}。</translation>
    </message>
    <message>
      <source>An agent that never explores could reach {best}.</source>
      <translation>从不探索的智能体可以达到 {best}。</translation>
    </message>
    <message>
      <source>An array of integers drops each new value's decimals. Make it one of floats.</source>
      <translation>整数数组会丢掉每个新值的小数部分。请改用浮点数数组。</translation>
    </message>
    <message>
      <source>An episode is cut after this many steps. Higher lets it wander for longer.</source>
      <translation>回合达到这么多步就被截断。越大，可以游走得越久。</translation>
    </message>
    <message>
      <source>An exercise on the updates of {method} in this world: its picture, a table, some steps, and room to answer. The worked key is a second file.</source>
      <translation>关于这个世界中 {method} 更新的练习：包括图、表、若干步和答题的空位。详细答案另存为一个文件。</translation>
    </message>
    <message>
      <source>An outcome with probability {chance} came up.</source>
      <translation>出现了概率为 {chance} 的结果。</translation>
    </message>
    <message>
      <source>An update after step {row}</source>
      <translation>第 {row} 步之后的一次更新</translation>
    </message>
    <message>
      <source>Another outcome of the selected row's action</source>
      <translation>为所选行的动作再加一种结果</translation>
    </message>
    <message>
      <source>Another seed gives other random numbers. The same seed always gives the same run.</source>
      <translation>换一个种子会得到别的随机数。同一个种子总是得到同一次运行。</translation>
    </message>
    <message>
      <source>Any MDP</source>
      <translation>任意 MDP</translation>
    </message>
    <message>
      <source>Any state</source>
      <translation>任意状态</translation>
    </message>
    <message>
      <source>Arrow keys</source>
      <translation>方向键</translation>
    </message>
    <message>
      <source>Arrows</source>
      <translation>箭头</translation>
    </message>
    <message>
      <source>Arrows: usual greedy action</source>
      <translation>箭头：最常见的贪心动作</translation>
    </message>
    <message>
      <source>As the system</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>Assumed FrozenLake's rules: the goal pays 1, steps pay 0, holes end the episode, two moves in three slip sideways, and γ is 0.99. Actions are numbered left, down, right, up.</source>
      <translation>已按 FrozenLake 的规则处理：终点奖励 1，每步奖励 0，冰洞结束回合，三分之二的移动会侧滑，γ 为 0.99。动作按左、下、右、上编号。</translation>
    </message>
    <message>
      <source>Assumed four moves that never slip, a reward of −1 a step, and γ = 1.</source>
      <translation>已假定：四个移动方向，不打滑，每步奖励 −1，γ = 1。</translation>
    </message>
    <message>
      <source>Assumed γ = 1, and that an episode begins in any state that has actions.</source>
      <translation>已假定：γ = 1，回合可从任何有动作的状态开始。</translation>
    </message>
    <message>
      <source>At full speed. Pause to see an update.</source>
      <translation>正在全速运行。暂停后可查看一次更新。</translation>
    </message>
    <message>
      <source>At step {t:,} this world pays {paid}, and the script learns from {own}.</source>
      <translation>第 {t:,} 步这个世界给出 {paid}，而脚本学习用的是 {own}。</translation>
    </message>
    <message>
      <source>At that time: {values}.</source>
      <translation>当时：{values}。</translation>
    </message>
    <message>
      <source>At the end</source>
      <translation>回合结束时</translation>
    </message>
    <message>
      <source>At the end of learning, but the total is of the whole run.</source>
      <translation>学习结束时的结果；总奖励则统计整次运行。</translation>
    </message>
    <message>
      <source>At the end of learning.</source>
      <translation>学习结束时的结果。</translation>
    </message>
    <message>
      <source>At the end, Sarsa and Q-learning have the same target.</source>
      <translation>终止时，Sarsa 和 Q 学习的目标相同。</translation>
    </message>
    <message>
      <source>At values</source>
      <translation>取值</translation>
    </message>
    <message>
      <source>A′ drawn again</source>
      <translation>重新抽取了 A′</translation>
    </message>
    <message>
      <source>A′ in place of max</source>
      <translation>该用 max 却用了 A′</translation>
    </message>
    <message>
      <source>A′ in place of the expectation</source>
      <translation>该用期望却用了 A′</translation>
    </message>
    <message>
      <source>B does not act, so its own exploration changes none of the steps.</source>
      <translation>B 并不行动，所以它自己的探索设置不会改变任何一步。</translation>
    </message>
    <message>
      <source>B has only A's steps to learn from. Try it on its own.</source>
      <translation>B 只能从 A 走过的步中学习。试试让它自己走。</translation>
    </message>
    <message>
      <source>B learns from A's steps, so every difference comes from how they learn.</source>
      <translation>B 从 A 的步中学习，所以一切差别都来自学习方式。</translation>
    </message>
    <message>
      <source>B learns only about the places where A goes.</source>
      <translation>B 只能学到 A 去过的地方。</translation>
    </message>
    <message>
      <source>Back an &amp;episode</source>
      <translation>后退一个回合(&amp;E)</translation>
    </message>
    <message>
      <source>Back to start, and the episode goes on</source>
      <translation>回到起点，回合继续</translation>
    </message>
    <message>
      <source>Backup</source>
      <translation>回溯图</translation>
    </message>
    <message>
      <source>Backup diagram</source>
      <translation>回溯图</translation>
    </message>
    <message>
      <source>Backup {row}</source>
      <translation>第 {row} 次回溯</translation>
    </message>
    <message>
      <source>Begin each agent with [[agents]], in double brackets</source>
      <translation>每个智能体都要以 [[agents]] 开头，使用双层方括号</translation>
    </message>
    <message>
      <source>Begin each change with [[changes]], in double brackets</source>
      <translation>每个变化请以 [[changes]] 开头，用双层方括号</translation>
    </message>
    <message>
      <source>Begin each episode with a call of reset, so that gridlab sees it.</source>
      <translation>请在每个回合开始时调用 reset，让 gridlab 能看到。</translation>
    </message>
    <message>
      <source>Behaviour</source>
      <translation>行为策略</translation>
    </message>
    <message>
      <source>Berkeley book grid</source>
      <translation>伯克利教材网格</translation>
    </message>
    <message>
      <source>Berkeley bridge grid</source>
      <translation>伯克利过桥网格</translation>
    </message>
    <message>
      <source>Berkeley discount grid</source>
      <translation>伯克利折扣网格</translation>
    </message>
    <message>
      <source>Best action</source>
      <translation>最佳动作</translation>
    </message>
    <message>
      <source>Best fit</source>
      <translation>最吻合的</translation>
    </message>
    <message>
      <source>Best run</source>
      <translation>最好的一次</translation>
    </message>
    <message>
      <source>Best {name}</source>
      <translation>最佳 {name}</translation>
    </message>
    <message>
      <source>Between Sarsa and Monte Carlo: n real rewards, then an estimate.</source>
      <translation>介于 Sarsa 和蒙特卡洛之间：n 个真实奖励，再接一个估计值。</translation>
    </message>
    <message>
      <source>Bias and variance</source>
      <translation>偏差与方差</translation>
    </message>
    <message>
      <source>Bias² and variance</source>
      <translation>偏差²与方差</translation>
    </message>
    <message>
      <source>Biggest difference</source>
      <translation>最大分歧</translation>
    </message>
    <message>
      <source>Biggest difference: {entry} changes by {a} for A, and by {b} for B.</source>
      <translation>最大的分歧：{entry} 在 A 中改变 {a}，在 B 中改变 {b}。</translation>
    </message>
    <message>
      <source>Blackjack</source>
      <translation>二十一点</translation>
    </message>
    <message>
      <source>Blank cells are floor, also at the edges, so the map is {rows}x{columns}.</source>
      <translation>空白单元格是空地，边缘的也一样，所以地图为 {rows}x{columns}。</translation>
    </message>
    <message>
      <source>Bonus</source>
      <translation>额外奖励</translation>
    </message>
    <message>
      <source>Both earn {value} an episode, over the last {n:,}.</source>
      <translation>最近 {n:,} 个回合，两者每回合都得到 {value}。</translation>
    </message>
    <message>
      <source>Both greedy policies can loop for ever.</source>
      <translation>两个贪心策略都可能陷入死循环。</translation>
    </message>
    <message>
      <source>Both have learned.</source>
      <translation>两个都学会了。</translation>
    </message>
    <message>
      <source>Both the random and the greedy choice must be made among all the actions.</source>
      <translation>随机选择和贪心选择都必须在全部动作中进行。</translation>
    </message>
    <message>
      <source>Brush</source>
      <translation>画笔</translation>
    </message>
    <message>
      <source>Bump reward</source>
      <translation>撞墙奖励</translation>
    </message>
    <message>
      <source>By seed</source>
      <translation>按种子</translation>
    </message>
    <message>
      <source>By the end, {agent} earns the most.</source>
      <translation>到最后，{agent} 得到的最多。</translation>
    </message>
    <message>
      <source>By their odds</source>
      <translation>按各自的概率</translation>
    </message>
    <message>
      <source>C pays −100 and leads back to the start; the episode goes on.</source>
      <translation>C 奖励 −100 并回到起点，回合继续。</translation>
    </message>
    <message>
      <source>C(S,A) ← C(S,A) + W</source>
      <translation>C(S,A) ← C(S,A) + W</translation>
    </message>
    <message>
      <source>CSV table (*.csv)</source>
      <translation>CSV 表格 (*.csv)</translation>
    </message>
    <message>
      <source>CSV table (*.csv);;NumPy array (*.npy)</source>
      <translation>CSV 表格 (*.csv);;NumPy 数组 (*.npy)</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cancel the comparison</source>
      <translation>取消比较</translation>
    </message>
    <message>
      <source>Cancel the stroke, or clear the selection</source>
      <translation>取消这一笔，或清除选择</translation>
    </message>
    <message>
      <source>Cannot draw the layer {name}. {hint}</source>
      <translation>无法绘制图层 {name}。{hint}</translation>
    </message>
    <message>
      <source>Cannot paste this as a map. {cause}</source>
      <translation>无法粘贴为地图。{cause}</translation>
    </message>
    <message>
      <source>Cannot read the file: {cause}</source>
      <translation>无法读取文件：{cause}</translation>
    </message>
    <message>
      <source>Cannot save {path}: {cause}</source>
      <translation>无法保存 {path}：{cause}</translation>
    </message>
    <message>
      <source>Cannot tell which array of {names} is the table. Name it q.</source>
      <translation>无法判断 {names} 中哪个数组是价值表，请把它命名为 q。</translation>
    </message>
    <message>
      <source>Caption</source>
      <translation>说明</translation>
    </message>
    <message>
      <source>Chance plays a part, so another walk may differ.</source>
      <translation>这里有随机性，再走一次可能不同。</translation>
    </message>
    <message>
      <source>Change a tile</source>
      <translation>修改地块</translation>
    </message>
    <message>
      <source>Change the agent</source>
      <translation>修改智能体</translation>
    </message>
    <message>
      <source>Change the comparison</source>
      <translation>修改比较</translation>
    </message>
    <message>
      <source>Change the moves</source>
      <translation>修改移动方式</translation>
    </message>
    <message>
      <source>Change the rules</source>
      <translation>修改规则</translation>
    </message>
    <message>
      <source>Change the schedule</source>
      <translation>修改变化计划</translation>
    </message>
    <message>
      <source>Change the wind</source>
      <translation>修改风力</translation>
    </message>
    <message>
      <source>Changes smaller than this are ignored. Higher stops sooner, and is less exact.</source>
      <translation>小于此值的变化将被忽略。越大，停得越早，也越不精确。</translation>
    </message>
    <message>
      <source>Check</source>
      <translation>检查</translation>
    </message>
    <message>
      <source>Check a file…</source>
      <translation>检查文件…</translation>
    </message>
    <message>
      <source>Check a folder…</source>
      <translation>检查文件夹…</translation>
    </message>
    <message>
      <source>Check again</source>
      <translation>重新检查</translation>
    </message>
    <message>
      <source>Check my work</source>
      <translation>检查我的作业</translation>
    </message>
    <message>
      <source>Check my work: {name}</source>
      <translation>检查我的作业：{name}</translation>
    </message>
    <message>
      <source>Check your own step log, table or script, or a folder of them</source>
      <translation>检查你自己的单步日志、表或脚本，或装有它们的文件夹</translation>
    </message>
    <message>
      <source>Checking the rest…</source>
      <translation>正在检查其余部分…</translation>
    </message>
    <message>
      <source>Checking…</source>
      <translation>正在检查…</translation>
    </message>
    <message>
      <source>Choose A in S from Q, with exploration</source>
      <translation>在 S 根据 Q 选择 A，带探索</translation>
    </message>
    <message>
      <source>Choose A in S from the mean of Q₁ and Q₂, with exploration</source>
      <translation>在 S 根据 Q₁ 和 Q₂ 的平均选择 A，带探索</translation>
    </message>
    <message>
      <source>Choose A′ in S′ from Q, with exploration</source>
      <translation>在 S′ 根据 Q 选择 A′，带探索</translation>
    </message>
    <message>
      <source>Choose a Python</source>
      <translation>选择 Python</translation>
    </message>
    <message>
      <source>Choose a Python…</source>
      <translation>选择 Python…</translation>
    </message>
    <message>
      <source>Choose an action</source>
      <translation>选择一个动作</translation>
    </message>
    <message>
      <source>Choose another name</source>
      <translation>换个名字</translation>
    </message>
    <message>
      <source>Choose each action from the values of the state in which it is taken.</source>
      <translation>每个动作都应根据执行它时所在状态的价值来选择。</translation>
    </message>
    <message>
      <source>Choose from: {names}.</source>
      <translation>可选：{names}。</translation>
    </message>
    <message>
      <source>Choose the agent's actions with the arrow keys while it learns</source>
      <translation>用方向键替智能体选择动作，它照常学习</translation>
    </message>
    <message>
      <source>Choosing</source>
      <translation>选择动作</translation>
    </message>
    <message>
      <source>Clear the list</source>
      <translation>清空列表</translation>
    </message>
    <message>
      <source>Click or drag along the line between cells. On a fence, this takes it down</source>
      <translation>沿格子之间的线点击或拖动。在栅栏上操作则会拆除它</translation>
    </message>
    <message>
      <source>Click to go to that moment</source>
      <translation>单击可转到那个时刻</translation>
    </message>
    <message>
      <source>Cliff</source>
      <translation>悬崖</translation>
    </message>
    <message>
      <source>Cliff walking</source>
      <translation>悬崖行走</translation>
    </message>
    <message>
      <source>Cliff walking, a fall ends the episode</source>
      <translation>悬崖行走（坠落即结束）</translation>
    </message>
    <message>
      <source>Cliffs</source>
      <translation>悬崖</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Close gridlab</source>
      <translation>关闭 gridlab</translation>
    </message>
    <message>
      <source>Close this panel</source>
      <translation>关闭此面板</translation>
    </message>
    <message>
      <source>Close. Keep more digits on the way.</source>
      <translation>很接近。计算过程中请多保留几位。</translation>
    </message>
    <message>
      <source>Code</source>
      <translation>伪代码</translation>
    </message>
    <message>
      <source>Columns</source>
      <translation>列数</translation>
    </message>
    <message>
      <source>Columns count from 0 at the left</source>
      <translation>列从最左边的 0 数起</translation>
    </message>
    <message>
      <source>Comparison maps…</source>
      <translation>比较地图…</translation>
    </message>
    <message>
      <source>Comparison numbers…</source>
      <translation>比较数据…</translation>
    </message>
    <message>
      <source>Comparison plot…</source>
      <translation>比较曲线…</translation>
    </message>
    <message>
      <source>Compiling, only this once…</source>
      <translation>正在编译，只需这一次…</translation>
    </message>
    <message>
      <source>Computes a policy's values from the model, sweep by sweep.</source>
      <translation>根据模型，一轮一轮地算出策略的价值。</translation>
    </message>
    <message>
      <source>Computes the best values from the model, taking the best action in each backup.</source>
      <translation>根据模型算出最优价值，每次回溯都取最好的动作。</translation>
    </message>
    <message>
      <source>Control: learns Q</source>
      <translation>控制：学习 Q</translation>
    </message>
    <message>
      <source>Copied the map</source>
      <translation>已复制地图</translation>
    </message>
    <message>
      <source>Copied the table</source>
      <translation>已复制价值表</translation>
    </message>
    <message>
      <source>Copy the map as text, with its rules where it has its own</source>
      <translation>把地图复制为文本；若有自定义规则，一并复制</translation>
    </message>
    <message>
      <source>Copy the tab&amp;le</source>
      <translation>复制价值表(&amp;L)</translation>
    </message>
    <message>
      <source>Copy the table, ready to paste into a spreadsheet</source>
      <translation>复制价值表，可直接粘贴到电子表格</translation>
    </message>
    <message>
      <source>Correct</source>
      <translation>正确的</translation>
    </message>
    <message>
      <source>Count in</source>
      <translation>计数单位</translation>
    </message>
    <message>
      <source>Count the episodes that begin with it.</source>
      <translation>统计以它开始的回合。</translation>
    </message>
    <message>
      <source>Count the powers of γ from the step that is updated: its own reward has none.</source>
      <translation>γ 的幂要从被更新的那一步算起：它自己的奖励不打折扣。</translation>
    </message>
    <message>
      <source>Create</source>
      <translation>创建</translation>
    </message>
    <message>
      <source>Curves for</source>
      <translation>分曲线</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>深色</translation>
    </message>
    <message>
      <source>Decay by</source>
      <translation>衰减单位</translation>
    </message>
    <message>
      <source>Decimals</source>
      <translation>小数位数</translation>
    </message>
    <message>
      <source>Define a tile</source>
      <translation>定义地块</translation>
    </message>
    <message>
      <source>Define a tile that pays a reward, ends the episode or jumps</source>
      <translation>定义一种给予奖励、结束回合或跳转的地块</translation>
    </message>
    <message>
      <source>Details of the check</source>
      <translation>检查详情</translation>
    </message>
    <message>
      <source>Deviation</source>
      <translation>标准差</translation>
    </message>
    <message>
      <source>Did you mean {name}?</source>
      <translation>你是指 {name} 吗？</translation>
    </message>
    <message>
      <source>Difference</source>
      <translation>差值</translation>
    </message>
    <message>
      <source>Discard</source>
      <translation>丢弃</translation>
    </message>
    <message>
      <source>Discount</source>
      <translation>折扣因子</translation>
    </message>
    <message>
      <source>Do not ask again until gridlab is closed</source>
      <translation>关闭 gridlab 之前不再询问</translation>
    </message>
    <message>
      <source>Don't save</source>
      <translation>不保存</translation>
    </message>
    <message>
      <source>Done: the greedy policy is optimal.</source>
      <translation>完成：贪心策略已是最优。</translation>
    </message>
    <message>
      <source>Done: these are the policy's values.</source>
      <translation>完成：这就是该策略的价值。</translation>
    </message>
    <message>
      <source>Double Q-learning</source>
      <translation>双 Q 学习</translation>
    </message>
    <message>
      <source>Double Q-learning updates one of two tables, and shows their mean.</source>
      <translation>双 Q 学习只更新两张表中的一张，显示的是两者的平均值。</translation>
    </message>
    <message>
      <source>Drag out a rectangle, or press Enter in two corners</source>
      <translation>拖出一个矩形，或在两个角上按 Enter</translation>
    </message>
    <message>
      <source>Drag the tool one cell</source>
      <translation>将工具拖动一格</translation>
    </message>
    <message>
      <source>Drag to any step. Marks: ▾ the world changed, ▴ the agent changed, • driving.</source>
      <translation>可拖到任意一步。标记：▾ 世界改变，▴ 智能体改变，• 手动驾驶。</translation>
    </message>
    <message>
      <source>Draw A from the policy π in S</source>
      <translation>在 S 按策略 π 抽取 A</translation>
    </message>
    <message>
      <source>Drawn from your steps</source>
      <translation>根据你的步骤绘制</translation>
    </message>
    <message>
      <source>Drive a route, or play an episode.</source>
      <translation>手动走一条路线，或播放一个回合。</translation>
    </message>
    <message>
      <source>Drive in any direction, as the number pad does too</source>
      <translation>向任意方向驾驶，数字小键盘也可以</translation>
    </message>
    <message>
      <source>Driving: Q W E, A S D and Z X C, or the number pad, choose the actions.</source>
      <translation>手动驾驶：用 Q W E、A S D、Z X C 或数字小键盘选择动作。</translation>
    </message>
    <message>
      <source>Driving: the arrow keys choose the agent's actions.</source>
      <translation>手动驾驶：用方向键选择智能体的动作。</translation>
    </message>
    <message>
      <source>Driving: the arrow keys choose the agent's moves, and S stays.</source>
      <translation>手动操控：方向键选择智能体的移动，S 表示停留。</translation>
    </message>
    <message>
      <source>Dyna maze</source>
      <translation>Dyna 迷宫</translation>
    </message>
    <message>
      <source>Dyna-Q</source>
      <translation>Dyna-Q</translation>
    </message>
    <message>
      <source>Dyna-Q with a bonus for what it has not tried lately, so it notices change.</source>
      <translation>给久未尝试的动作加额外奖励的 Dyna-Q，因而能察觉变化。</translation>
    </message>
    <message>
      <source>Dyna-Q+</source>
      <translation>Dyna-Q+</translation>
    </message>
    <message>
      <source>E&amp;xamples</source>
      <translation>示例(&amp;X)</translation>
    </message>
    <message>
      <source>Each action that it takes is a best one, but with γ = 1 waiting costs nothing, so it can put off the reward for ever. A γ below 1 makes it hurry.</source>
      <translation>它选的每个动作都是最好的之一，但 γ = 1 时等待没有代价，所以它可以永远推迟奖励。γ 小于 1 会让它抓紧。</translation>
    </message>
    <message>
      <source>Each acts for itself, from the same seed, one step for one.</source>
      <translation>两者用同一个种子各自行动，一步对一步。</translation>
    </message>
    <message>
      <source>Each acts for itself, from the same seed. The first to end an episode waits.</source>
      <translation>两者用同一个种子各自行动，先走完回合的等待另一个。</translation>
    </message>
    <message>
      <source>Each agent's map</source>
      <translation>各智能体的地图</translation>
    </message>
    <message>
      <source>Each episode's length, raw and smoothed</source>
      <translation>每回合的步数，含原始值与平滑值</translation>
    </message>
    <message>
      <source>Each episode's plain sum of rewards, raw and smoothed</source>
      <translation>每回合未折扣的奖励之和，含原始值与平滑值</translation>
    </message>
    <message>
      <source>Each file in it gets a verdict, and you can save them as a sheet.</source>
      <translation>其中每个文件都会得到一个结论，并可保存为成绩表。</translation>
    </message>
    <message>
      <source>Each is off by {miss}. That is right if you add that to every reward.</source>
      <translation>每次都相差 {miss}。如果你给每个奖励都加了这个数，那就是对的。</translation>
    </message>
    <message>
      <source>Each number is an exit that pays it on entering: {exits}.</source>
      <translation>每个数字是一个出口，进入时得到该奖励：{exits}。</translation>
    </message>
    <message>
      <source>Each pair of state and action has its own first visit.</source>
      <translation>每个状态-动作对都有自己的首次访问。</translation>
    </message>
    <message>
      <source>Each return runs to the end of its episode.</source>
      <translation>每个回报都一直算到所在回合结束。</translation>
    </message>
    <message>
      <source>Each row of the grid must have {count} cells, not {value}</source>
      <translation>网格的每一行必须有 {count} 格，而不是 {value}</translation>
    </message>
    <message>
      <source>Each side must be from 2 to 30 inches (5.1 to 76 cm)</source>
      <translation>每条边须为 2 到 30 英寸（5.1 到 76 厘米）</translation>
    </message>
    <message>
      <source>Each step is possible in {world}, but they come with other chances.</source>
      <translation>每一步在“{world}”中都有可能，但出现的概率不同。</translation>
    </message>
    <message>
      <source>Each step says which of the two tables it updates.</source>
      <translation>每一步都注明它更新两张表中的哪一张。</translation>
    </message>
    <message>
      <source>Each sweep reads the values of the sweep before, with γ = {gamma}.</source>
      <translation>每轮遍历读取上一轮的价值，γ = {gamma}。</translation>
    </message>
    <message>
      <source>Each update overshoots, since α times an entry's trace is too large.</source>
      <translation>α 与资格迹的乘积太大，每次更新都冲过了头。</translation>
    </message>
    <message>
      <source>Earlier steps ({count}) are not learned from: a later action was not the best.</source>
      <translation>更早的 {count} 步不用于学习：后面有一个动作不是最好的。</translation>
    </message>
    <message>
      <source>Earlier sweeps</source>
      <translation>之前的遍历</translation>
    </message>
    <message>
      <source>EasyRL: the cliff with decaying ε</source>
      <translation>EasyRL：ε 衰减的悬崖行走</translation>
    </message>
    <message>
      <source>Edit a transition</source>
      <translation>编辑转移</translation>
    </message>
    <message>
      <source>Edit transitions</source>
      <translation>编辑转移表</translation>
    </message>
    <message>
      <source>Empty grid</source>
      <translation>空白网格</translation>
    </message>
    <message>
      <source>End each step with A ← A′.</source>
      <translation>每一步结束时令 A ← A′。</translation>
    </message>
    <message>
      <source>End each step with S ← S′.</source>
      <translation>每一步结束时令 S ← S′。</translation>
    </message>
    <message>
      <source>Enter</source>
      <translation>回车</translation>
    </message>
    <message>
      <source>Enter a number from {low} to {high}</source>
      <translation>请输入 {low} 到 {high} 之间的数</translation>
    </message>
    <message>
      <source>Enter a whole number from {low} to {high}</source>
      <translation>请输入 {low} 到 {high} 之间的整数</translation>
    </message>
    <message>
      <source>Entries that it changed with no sum shown: {count}, such as {entry}.</source>
      <translation>它改动了但没有列出算式的表项：{count} 个，例如 {entry}。</translation>
    </message>
    <message>
      <source>Episode</source>
      <translation>回合</translation>
    </message>
    <message>
      <source>Episode or sweep</source>
      <translation>回合或遍历</translation>
    </message>
    <message>
      <source>Episode {n:,}, step {step:,}</source>
      <translation>第 {n:,} 回合，第 {step:,} 步</translation>
    </message>
    <message>
      <source>Episodes</source>
      <translation>回合数</translation>
    </message>
    <message>
      <source>Episodes so far</source>
      <translation>累计回合数</translation>
    </message>
    <message>
      <source>Episodes that tested without learning: {count:,}.</source>
      <translation>只测试而不学习的回合：{count:,}。</translation>
    </message>
    <message>
      <source>Erase</source>
      <translation>擦除</translation>
    </message>
    <message>
      <source>Eraser</source>
      <translation>橡皮</translation>
    </message>
    <message>
      <source>Error</source>
      <translation>误差</translation>
    </message>
    <message>
      <source>Estimated value of the start</source>
      <translation>起点的估计价值</translation>
    </message>
    <message>
      <source>Evaluate the policy π. Then say which action has the highest q.</source>
      <translation>评估策略 π，然后指出哪个动作的 q 最高。</translation>
    </message>
    <message>
      <source>Evaluate: sweep until the values settle, or k times:</source>
      <translation>评估：遍历到价值稳定为止，最多 k 轮：</translation>
    </message>
    <message>
      <source>Evaluates a policy, makes it greedy, and repeats until it stops changing.</source>
      <translation>评估策略，再把它变为贪心策略，如此反复，直到不再变化。</translation>
    </message>
    <message>
      <source>Evaluation</source>
      <translation>评估轮数</translation>
    </message>
    <message>
      <source>Evaluation of policy {policy}. Sweeps so far: {n:,}.</source>
      <translation>正在评估第 {policy} 个策略。已遍历 {n:,} 轮。</translation>
    </message>
    <message>
      <source>Evaluation: {cell} takes the mean over the policy's actions.</source>
      <translation>评估：{cell} 按策略对各个动作取平均。</translation>
    </message>
    <message>
      <source>Every action gets an equal share of ε, and the best ones share the other 1 − ε on top of it.</source>
      <translation>每个动作均分 ε，最优的动作再另外均分其余的 1 − ε。</translation>
    </message>
    <message>
      <source>Every agent is run with this seed and those that follow it.</source>
      <translation>每个智能体都用这个种子及其后的种子运行。</translation>
    </message>
    <message>
      <source>Every backup takes the lowest of the actions' values.</source>
      <translation>每次回溯都取了各动作价值中最低的一个。</translation>
    </message>
    <message>
      <source>Every letter and digit names a tile already</source>
      <translation>所有字母和数字都已被地块占用</translation>
    </message>
    <message>
      <source>Every row of {name} changes at once, so they are all the same list. Make each row anew: [[0.0] * 4 for _ in range(48)], not [[0.0] * 4] * 48.</source>
      <translation>{name} 的每一行都同时改变，说明它们是同一个列表。请逐行新建：用 [[0.0] * 4 for _ in range(48)]，而不是 [[0.0] * 4] * 48。</translation>
    </message>
    <message>
      <source>Every step costs, and its early episodes wandered. So a quick fall looked cheaper than living, and now it seldom tries anything else.</source>
      <translation>每一步都有代价，而最初的回合一直在游走。于是尽快掉下去显得比活着更划算，现在它很少再尝试别的。</translation>
    </message>
    <message>
      <source>Every step has a return. The update belongs inside the loop over the steps.</source>
      <translation>每一步都有回报。更新应放在遍历各步的循环里面。</translation>
    </message>
    <message>
      <source>Every update agrees with {method}, but wrong code would pass too.</source>
      <translation>每次更新都符合 {method}，但错误的代码也能通过。</translation>
    </message>
    <message>
      <source>Every update agrees with {method}. Updates checked: {count:,}.</source>
      <translation>每次更新都与 {method} 一致。已检查的更新：{count:,} 次。</translation>
    </message>
    <message>
      <source>Every update so far is right, but the record is cut short.</source>
      <translation>到目前为止每次更新都正确，但记录不完整。</translation>
    </message>
    <message>
      <source>Every value is still the initial one. Correct code ends so too if it never sees a reward.</source>
      <translation>所有价值仍是初始值。正确的代码若从未得到奖励，也会如此。</translation>
    </message>
    <message>
      <source>Exact</source>
      <translation>精确解</translation>
    </message>
    <message>
      <source>Exact answer: {name}</source>
      <translation>精确解：{name}</translation>
    </message>
    <message>
      <source>Exact values</source>
      <translation>精确值</translation>
    </message>
    <message>
      <source>Exact {name}</source>
      <translation>精确的 {name}</translation>
    </message>
    <message>
      <source>Example 6.2: TD against Monte Carlo</source>
      <translation>例 6.2：时序差分与蒙特卡洛</translation>
    </message>
    <message>
      <source>Example 6.5: Sarsa in the wind</source>
      <translation>例 6.5：风中的 Sarsa</translation>
    </message>
    <message>
      <source>Example 6.6: Sarsa against Q-learning</source>
      <translation>例 6.6：Sarsa 与 Q 学习</translation>
    </message>
    <message>
      <source>Exercise 6.9: four, eight and nine moves</source>
      <translation>练习 6.9：四种、八种与九种移动</translation>
    </message>
    <message>
      <source>Expected Sarsa</source>
      <translation>期望 Sarsa</translation>
    </message>
    <message>
      <source>Expected Sarsa's target uses the mean of Q(S′,·) under its own policy.</source>
      <translation>期望 Sarsa 的目标使用 Q(S′,·) 在自身策略下的期望。</translation>
    </message>
    <message>
      <source>Expected a key "q", or states from 0 to {last} as keys, not {key}</source>
      <translation>需要键 "q"，或以状态 0 到 {last} 为键，而不是 {key}</translation>
    </message>
    <message>
      <source>Expected a list of values for each state, not {value}</source>
      <translation>每个状态需要一个价值列表，而不是 {value}</translation>
    </message>
    <message>
      <source>Expected a number or a word, not {value}</source>
      <translation>需要数字或单词，而不是 {value}</translation>
    </message>
    <message>
      <source>Expected a world from gridlab.load, not {it}</source>
      <translation>需要 gridlab.load 返回的世界，而不是 {it}</translation>
    </message>
    <message>
      <source>Expected a world, a run, a solution or a comparison, not {it}</source>
      <translation>应为世界、运行、精确解或比较，而不是 {it}</translation>
    </message>
    <message>
      <source>Expected action=chance, not {text}</source>
      <translation>应为“动作=概率”，而不是 {text}</translation>
    </message>
    <message>
      <source>Expected an environment with reset and step, not {it}</source>
      <translation>需要一个带有 reset 和 step 的环境，而不是 {it}</translation>
    </message>
    <message>
      <source>Expected name=value, not {pair}, in {text}</source>
      <translation>{text} 中需要“名称=取值”，而不是 {pair}</translation>
    </message>
    <message>
      <source>Experiment</source>
      <translation>实验</translation>
    </message>
    <message>
      <source>Exploration</source>
      <translation>探索率</translation>
    </message>
    <message>
      <source>Explore more: break ties at random, raise ε, or run more episodes. Then check again.</source>
      <translation>请多探索：随机打破并列、调高 ε 或增加回合数，然后再检查。</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Export the maps</source>
      <translation>导出地图</translation>
    </message>
    <message>
      <source>Export the numbers</source>
      <translation>导出数据</translation>
    </message>
    <message>
      <source>Export the plot</source>
      <translation>导出曲线</translation>
    </message>
    <message>
      <source>F is floor.</source>
      <translation>F 是空地。</translation>
    </message>
    <message>
      <source>F&amp;ull speed</source>
      <translation>全速</translation>
    </message>
    <message>
      <source>Fence</source>
      <translation>栅栏</translation>
    </message>
    <message>
      <source>Fewer</source>
      <translation>收起</translation>
    </message>
    <message>
      <source>Figure 4.2: Jack's car rental</source>
      <translation>图 4.2：杰克租车</translation>
    </message>
    <message>
      <source>Figure 4.3: the gambler's problem</source>
      <translation>图 4.3：赌徒问题</translation>
    </message>
    <message>
      <source>Figure 5.1: Blackjack, sticking on 20</source>
      <translation>图 5.1：二十一点，20 点停牌</translation>
    </message>
    <message>
      <source>Figure 5.2: Blackjack with exploring starts</source>
      <translation>图 5.2：带试探性出发的二十一点</translation>
    </message>
    <message>
      <source>Figure 6.3: Expected Sarsa and the step size</source>
      <translation>图 6.3：期望 Sarsa 与步长</translation>
    </message>
    <message>
      <source>Figure 6.5: maximization bias</source>
      <translation>图 6.5：最大化偏差</translation>
    </message>
    <message>
      <source>Figure 7.2: how many steps ahead</source>
      <translation>图 7.2：向前看几步</translation>
    </message>
    <message>
      <source>Figure 8.2: planning in the Dyna maze</source>
      <translation>图 8.2：Dyna 迷宫中的规划</translation>
    </message>
    <message>
      <source>Figure 8.4: the blocking maze</source>
      <translation>图 8.4：屏障迷宫</translation>
    </message>
    <message>
      <source>Figure 8.5: the shortcut maze</source>
      <translation>图 8.5：捷径迷宫</translation>
    </message>
    <message>
      <source>File &gt; Save run keeps it, with all its past.</source>
      <translation>“文件 &gt; 保存运行”可以保留它及其全部历史。</translation>
    </message>
    <message>
      <source>Files</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Files checked</source>
      <translation>已检查的文件</translation>
    </message>
    <message>
      <source>Files that gridlab reads</source>
      <translation>gridlab 可读的文件</translation>
    </message>
    <message>
      <source>Fill</source>
      <translation>填充</translation>
    </message>
    <message>
      <source>Find a remedy</source>
      <translation>寻找办法</translation>
    </message>
    <message>
      <source>Find the cause, and try a few changes on other seeds</source>
      <translation>找出原因，并用其他种子试几种改动</translation>
    </message>
    <message>
      <source>Finer s&amp;teps</source>
      <translation>细分步骤(&amp;T)</translation>
    </message>
    <message>
      <source>Finish the p&amp;hase</source>
      <translation>完成本阶段(&amp;H)</translation>
    </message>
    <message>
      <source>First action</source>
      <translation>第一个动作</translation>
    </message>
    <message>
      <source>First difference: {entry} changes by {a} for A, and by {b} for B.</source>
      <translation>第一处分歧：{entry} 在 A 中改变 {a}，在 B 中改变 {b}。</translation>
    </message>
    <message>
      <source>First policy</source>
      <translation>初始策略</translation>
    </message>
    <message>
      <source>First seed</source>
      <translation>起始种子</translation>
    </message>
    <message>
      <source>Fit</source>
      <translation>适合窗口</translation>
    </message>
    <message>
      <source>Floor</source>
      <translation>空地</translation>
    </message>
    <message>
      <source>Following the best-looking actions. No value changes on this walk.</source>
      <translation>正在沿着看起来最好的动作走。这一趟不改变任何价值。</translation>
    </message>
    <message>
      <source>For a planner, keep the transitions as P[state][action] = [(chance, next state, reward, done), …], or name its world (--world).</source>
      <translation>如果是规划算法，请把转移写成 P[state][action] = [(概率, 下一状态, 奖励, 是否结束), …]，或指明它的世界（--world）。</translation>
    </message>
    <message>
      <source>For agents that set no discount of their own. Higher looks further ahead</source>
      <translation>用于没有自设折扣因子的智能体。越大，看得越远</translation>
    </message>
    <message>
      <source>For each state below, work out q of each action, and then the new V.</source>
      <translation>对下面的每个状态，先算出各动作的 q，再算出新的 V。</translation>
    </message>
    <message>
      <source>For each step below, work out the new value of the entry that it updates.</source>
      <translation>对下面的每一步，算出它所更新的那一项的新价值。</translation>
    </message>
    <message>
      <source>For each step of the episode:</source>
      <translation>对回合中的每一步：</translation>
    </message>
    <message>
      <source>For each step, newest first:</source>
      <translation>对每一步，从最后一步往前：</translation>
    </message>
    <message>
      <source>For every live trace: value ← value + α δ z; z ← γ λ z</source>
      <translation>对每条非零的迹：价值 ← 价值 + α δ z；z ← γ λ z</translation>
    </message>
    <message>
      <source>For what comes next, A's target uses {a}, and B's uses {b}.</source>
      <translation>估计后续时，A 的目标用的是{a}，B 的用的是{b}。</translation>
    </message>
    <message>
      <source>Forget the sizes that you have dragged</source>
      <translation>恢复各面板被拖动之前的大小</translation>
    </message>
    <message>
      <source>Forget what was learned, and start again</source>
      <translation>忘掉所学，从头开始</translation>
    </message>
    <message>
      <source>Found by gridlab</source>
      <translation>由 gridlab 查找</translation>
    </message>
    <message>
      <source>Four ways</source>
      <translation>四个方向</translation>
    </message>
    <message>
      <source>Four ways, stay</source>
      <translation>四向加停留</translation>
    </message>
    <message>
      <source>From a file…</source>
      <translation>从文件读取…</translation>
    </message>
    <message>
      <source>From episode {n}</source>
      <translation>取自第 {n} 回合</translation>
    </message>
    <message>
      <source>From episode {n}, which is cut short</source>
      <translation>取自第 {n} 回合（被截断）</translation>
    </message>
    <message>
      <source>From memory</source>
      <translation>从记忆回放</translation>
    </message>
    <message>
      <source>From the marked states no policy is sure to end. Add a way out, or lower γ.</source>
      <translation>从标记的状态出发，没有哪个策略一定能结束。请添加出路，或降低 γ。</translation>
    </message>
    <message>
      <source>From the marked {places} a loop pays for ever, so with γ = 1 their value is ∞.</source>
      <translation>从标记的{places}出发，有一个循环能永远得到奖励，所以 γ = 1 时它们的价值是 ∞。</translation>
    </message>
    <message>
      <source>From the marked {places} an episode lasts too long to calculate with, so their true values are further from 0 than the exact ones shown. Lower γ.</source>
      <translation>从标记的{places}出发，回合长得无法计算，因此它们的真实价值比所示的精确值离 0 更远。请降低 γ。</translation>
    </message>
    <message>
      <source>From the marked {places} an episode may never end, so with γ = 1 their value is −∞.</source>
      <translation>从标记的{places}出发，回合可能永不结束，所以 γ = 1 时它们的价值是 −∞。</translation>
    </message>
    <message>
      <source>From the values of {policy}</source>
      <translation>根据{policy}的价值</translation>
    </message>
    <message>
      <source>Frozen lake</source>
      <translation>冰湖</translation>
    </message>
    <message>
      <source>Frozen lake, 8x8</source>
      <translation>冰湖，8x8</translation>
    </message>
    <message>
      <source>Frozen lake, not slippery</source>
      <translation>冰湖，不打滑</translation>
    </message>
    <message>
      <source>Full speed</source>
      <translation>全速</translation>
    </message>
    <message>
      <source>Full ties only what rounding cannot tell apart. Coarse is for runs saved by older versions: it ties within 1e-10.</source>
      <translation>“完全”只把舍入误差无法区分的动作算作并列。“粗略”用于旧版本保存的运行：相差 1e-10 以内即算并列。</translation>
    </message>
    <message>
      <source>G carried over from the last episode</source>
      <translation>G 沿用了上一回合的值</translation>
    </message>
    <message>
      <source>G ends the episode.</source>
      <translation>G 结束回合。</translation>
    </message>
    <message>
      <source>G ← R + γ G, backward from the end.</source>
      <translation>G ← R + γ G，从末尾往回算。</translation>
    </message>
    <message>
      <source>G ← the discounted sum of the rewards that followed</source>
      <translation>G ← 此后各奖励的折扣和</translation>
    </message>
    <message>
      <source>G ← the last n rewards, discounted, + γⁿ Q(S′,A′)</source>
      <translation>G ← 最近 n 个奖励的折扣和 + γⁿ Q(S′,A′)</translation>
    </message>
    <message>
      <source>G ← the last n rewards, discounted, + γⁿ V(S′)</source>
      <translation>G ← 最近 n 个奖励的折扣和 + γⁿ V(S′)</translation>
    </message>
    <message>
      <source>G ← γ G + R</source>
      <translation>G ← γ G + R</translation>
    </message>
    <message>
      <source>GIF animation (*.gif)</source>
      <translation>GIF 动画 (*.gif)</translation>
    </message>
    <message>
      <source>Give another digit or two.</source>
      <translation>请再多写一两位数字。</translation>
    </message>
    <message>
      <source>Give each agent a curve for each value of a parameter, or of a rule of the world.</source>
      <translation>对某个参数或世界规则的每个取值，为每个智能体各画一条曲线。</translation>
    </message>
    <message>
      <source>Give either start or starts, not both</source>
      <translation>start 和 starts 只能给出一个</translation>
    </message>
    <message>
      <source>Give one line of action=probability for all states, or rows of state, action and probability. A state that you leave out acts at random.</source>
      <translation>可以写一行适用于所有状态的“动作=概率”，也可以逐行写出 state、action 和 probability。未列出的状态随机行动。</translation>
    </message>
    <message>
      <source>Give the values of {key} to sweep over</source>
      <translation>请给出要扫描的 {key} 的取值</translation>
    </message>
    <message>
      <source>Give your ε (--epsilon), or check a step log or the script.</source>
      <translation>请给出你的 ε（--epsilon），或者检查单步日志或脚本。</translation>
    </message>
    <message>
      <source>Go back one step</source>
      <translation>回到上一步</translation>
    </message>
    <message>
      <source>Go back to the end of the episode before</source>
      <translation>回到上一个回合的末尾</translation>
    </message>
    <message>
      <source>Go back to the step that last changed the selected entry</source>
      <translation>回到上一次改变所选表项的那一步</translation>
    </message>
    <message>
      <source>Go back, or learn on, to the end of an episode</source>
      <translation>后退或继续学习，直到某个回合的末尾</translation>
    </message>
    <message>
      <source>Go on to the step that next changes the selected entry</source>
      <translation>前进到下一次改变所选表项的那一步</translation>
    </message>
    <message>
      <source>Go on with A alone</source>
      <translation>只保留 A 继续</translation>
    </message>
    <message>
      <source>Go t&amp;o episode…</source>
      <translation>转到回合(&amp;O)…</translation>
    </message>
    <message>
      <source>Go to the end of episode</source>
      <translation>转到第几回合的末尾</translation>
    </message>
    <message>
      <source>Go to the end of this episode</source>
      <translation>前进到本回合结束</translation>
    </message>
    <message>
      <source>Go to the end of this evaluation or improvement of the policy</source>
      <translation>运行到本次策略评估或改进结束</translation>
    </message>
    <message>
      <source>Go to the first wrong update, or else to the end</source>
      <translation>跳到第一次错误的更新；没有错误则跳到结尾</translation>
    </message>
    <message>
      <source>Go to the next update that the two agents make differently</source>
      <translation>转到两个智能体下一次不同的更新</translation>
    </message>
    <message>
      <source>Go to the prese&amp;nt</source>
      <translation>回到现在(&amp;N)</translation>
    </message>
    <message>
      <source>Go to the run's latest step</source>
      <translation>转到这次运行的最新一步</translation>
    </message>
    <message>
      <source>Go to the update, in the whole run, in which the two agents differ most</source>
      <translation>转到整次运行中两个智能体差别最大的更新</translation>
    </message>
    <message>
      <source>Goal</source>
      <translation>终点</translation>
    </message>
    <message>
      <source>Goal reward</source>
      <translation>终点奖励</translation>
    </message>
    <message>
      <source>Going backward, the first visit that you meet is the episode's last. Update a step only if its state and action do not appear earlier in the episode.</source>
      <translation>从后往前遍历时，最先遇到的访问其实是回合中的最后一次。只有当某一步的状态和动作没有在回合的更早处出现时，才更新它。</translation>
    </message>
    <message>
      <source>Greedy return</source>
      <translation>贪心回报</translation>
    </message>
    <message>
      <source>Greedy walk</source>
      <translation>贪心演示</translation>
    </message>
    <message>
      <source>Gridworld with jumps</source>
      <translation>带跳转的网格世界</translation>
    </message>
    <message>
      <source>Guess</source>
      <translation>推测</translation>
    </message>
    <message>
      <source>Guess from the file</source>
      <translation>根据文件推测</translation>
    </message>
    <message>
      <source>Gusts</source>
      <translation>阵风</translation>
    </message>
    <message>
      <source>H pays 0 and ends the episode.</source>
      <translation>H 奖励 0 并结束回合。</translation>
    </message>
    <message>
      <source>Had things been so from the start, it would have learned. Episodes since: {n:,}.</source>
      <translation>如果一开始就是这样，它本可以学会。此后的回合数：{n:,}。</translation>
    </message>
    <message>
      <source>Heads</source>
      <translation>正面概率</translation>
    </message>
    <message>
      <source>Held against {name}</source>
      <translation>对照：{name}</translation>
    </message>
    <message>
      <source>Here all actions are worth the same, so any policy is optimal.</source>
      <translation>这里所有动作的价值都相同，所以任何策略都是最优的。</translation>
    </message>
    <message>
      <source>Hide the next update's result, and work it out yourself</source>
      <translation>隐藏下一次更新的结果，由你自己来算</translation>
    </message>
    <message>
      <source>Higher draws the agent sooner to what it has not tried for long.</source>
      <translation>越大，智能体越早去尝试久未尝试的动作。</translation>
    </message>
    <message>
      <source>Higher learns faster from each step, and leaves the values noisier. 1/n makes each entry the plain mean of its targets.</source>
      <translation>越大，每一步学得越快，价值的噪声也越大。1/n 使每一项等于其各次目标的平均。</translation>
    </message>
    <message>
      <source>Higher leaves more exploration once ε has decayed.</source>
      <translation>越大，ε 衰减之后保留的探索越多。</translation>
    </message>
    <message>
      <source>Higher lets each run learn longer.</source>
      <translation>越大，每次运行学得越久。</translation>
    </message>
    <message>
      <source>Higher makes distant rewards count for more. It is the world's, unless set here.</source>
      <translation>越大，远期的奖励越重要。若不在此设置，则沿用世界的折扣因子。</translation>
    </message>
    <message>
      <source>Higher makes softmax choose more evenly; lower makes it greedier.</source>
      <translation>越大，softmax 选得越均匀；越小越贪心。</translation>
    </message>
    <message>
      <source>Higher makes untried actions look better, which drives exploration. Random draws each entry between −1 and 1.</source>
      <translation>越大，未尝试的动作显得越好，从而促进探索。“随机”使每一项在 −1 到 1 之间随机取值。</translation>
    </message>
    <message>
      <source>Higher makes ε fall more slowly: ε = end + (ε − end) exp(−count / decay).</source>
      <translation>越大，ε 下降得越慢：ε = 终值 + (ε − 终值) exp(−计数 / 衰减)。</translation>
    </message>
    <message>
      <source>Higher narrows the confidence bands.</source>
      <translation>越大，置信区间越窄。</translation>
    </message>
    <message>
      <source>Higher passes each TD error further back along the route.</source>
      <translation>越大，每个 TD 误差沿来路传得越远。</translation>
    </message>
    <message>
      <source>Higher puts more real rewards in the target, and leans less on estimates.</source>
      <translation>越大，目标中的真实奖励越多，对估计值的依赖越少。</translation>
    </message>
    <message>
      <source>Higher replays more remembered steps after each real one.</source>
      <translation>越大，每个真实步之后重放的记忆越多。</translation>
    </message>
    <message>
      <source>Higher shrinks the step size faster: an entry's n-th visit uses α / n^decay.</source>
      <translation>越大，步长缩小得越快：某项第 n 次访问时的步长为 α / n^衰减。</translation>
    </message>
    <message>
      <source>Higher takes more actions at random: more is found, and more is paid for it.</source>
      <translation>越大，随机动作越多：发现得更多，代价也更高。</translation>
    </message>
    <message>
      <source>Hole</source>
      <translation>冰洞</translation>
    </message>
    <message>
      <source>Holes</source>
      <translation>冰洞</translation>
    </message>
    <message>
      <source>How actions are chosen while learning.</source>
      <translation>学习时如何选择动作。</translation>
    </message>
    <message>
      <source>How far the table is from the exact answer (the root mean square error)</source>
      <translation>表与精确解相差多远（均方根误差）</translation>
    </message>
    <message>
      <source>How many cells each column blows the agent up. Below 0, it blows down</source>
      <translation>每列把智能体向上吹几格；小于 0 则向下吹</translation>
    </message>
    <message>
      <source>How many sheets, each with other numbers</source>
      <translation>生成多少份，每份的数字都不同</translation>
    </message>
    <message>
      <source>How many updates each sheet asks for</source>
      <translation>每份练习要求算多少次更新</translation>
    </message>
    <message>
      <source>I or right-click</source>
      <translation>I 或右键单击</translation>
    </message>
    <message>
      <source>If A′ was not greedy, clear all traces</source>
      <translation>若 A′ 不是贪心动作，清空所有资格迹</translation>
    </message>
    <message>
      <source>If a function is its world, name that (--step).</source>
      <translation>如果它的世界是一个函数，请指明（--step）。</translation>
    </message>
    <message>
      <source>If it has another, name it (--table).</source>
      <translation>如果它还有别的表，请指明（--table）。</translation>
    </message>
    <message>
      <source>If it is one of {names}, name it (--table).</source>
      <translation>如果它是 {names} 之一，请指明（--table）。</translation>
    </message>
    <message>
      <source>If that is the method that you meant, check it as that one.</source>
      <translation>如果你本来就想用这种方法，请按它来检查。</translation>
    </message>
    <message>
      <source>If that many were asked for, say so (--episodes). If not, sweep on.</source>
      <translation>如果题目要求的就是这么多轮，请说明（--episodes）；否则请继续遍历。</translation>
    </message>
    <message>
      <source>If the table began far from 0, give its initial value (--initial).</source>
      <translation>如果表的初始值离 0 很远，请给出初始值（--initial）。</translation>
    </message>
    <message>
      <source>If you change a reward on purpose, put the new one in the reward's own variable, where gridlab sees it.</source>
      <translation>如果你是有意修改奖励，请把新奖励放进奖励本身的变量里，gridlab 才能看到。</translation>
    </message>
    <message>
      <source>If your own Python has that package, name that Python (--python).</source>
      <translation>如果你自己的 Python 装有这个包，请指定那个 Python（--python）。</translation>
    </message>
    <message>
      <source>Improve π</source>
      <translation>改进 π</translation>
    </message>
    <message>
      <source>Improve: sweep once:</source>
      <translation>改进：遍历一轮：</translation>
    </message>
    <message>
      <source>Improvement: policy {policy} is being made greedy.</source>
      <translation>改进：正在把策略 {policy} 变为贪心策略。</translation>
    </message>
    <message>
      <source>Improvement: {cell} takes the actions that look best. No value changes.</source>
      <translation>改进：{cell} 改用看起来最好的动作，价值不变。</translation>
    </message>
    <message>
      <source>Improvements: {n:,}.</source>
      <translation>共改进 {n:,} 次。</translation>
    </message>
    <message>
      <source>Improving</source>
      <translation>改进策略</translation>
    </message>
    <message>
      <source>In episode {episode}, it changed {entry}, which was owed no update then.</source>
      <translation>在第 {episode} 回合，它改变了 {entry}，而那时这一项不该更新。</translation>
    </message>
    <message>
      <source>In episode {episode}, it chose {action} in {start}, earned {reward} and reached {reached}.</source>
      <translation>在第 {episode} 回合，它在{start}选择了{action}，得到奖励 {reward}，到达{reached}。</translation>
    </message>
    <message>
      <source>In points. By default, 10.</source>
      <translation>单位为磅，默认为 10。</translation>
    </message>
    <message>
      <source>In state {state}, the chances add up to {sum}, not 1</source>
      <translation>在状态 {state}，概率之和是 {sum}，而不是 1</translation>
    </message>
    <message>
      <source>In steps, all agents get equal experience, and are scored by their total reward.</source>
      <translation>按步计数时，各智能体的经验一样多，并以总奖励评分。</translation>
    </message>
    <message>
      <source>In this world the episode goes on after a fall, so the target includes the value of S′. If your falls are meant to end it, use a world such as cliff-ends.</source>
      <translation>在这个世界中，坠落之后回合继续，所以目标要包含 S′ 的价值。如果你的坠落本该结束回合，请使用 cliff-ends 之类的世界。</translation>
    </message>
    <message>
      <source>In {cell} it chooses {action} ({how}).</source>
      <translation>它在 {cell} 选择 {action}（{how}）。</translation>
    </message>
    <message>
      <source>In {cell} it chose {action} ({how}).</source>
      <translation>它在 {cell} 选择了 {action}（{how}）。</translation>
    </message>
    <message>
      <source>In {cell} it goes {action}, but the best is {best}.</source>
      <translation>它在 {cell} 选择“{action}”，但最好的是“{best}”。</translation>
    </message>
    <message>
      <source>In {state}:</source>
      <translation>在 {state}：</translation>
    </message>
    <message>
      <source>Initial value</source>
      <translation>初始值</translation>
    </message>
    <message>
      <source>Inspect</source>
      <translation>查看</translation>
    </message>
    <message>
      <source>Intervals are 95%.</source>
      <translation>区间为 95% 置信区间。</translation>
    </message>
    <message>
      <source>It also updates earlier steps, which {method} does not.</source>
      <translation>它还更新更早的步，而 {method} 不会这样做。</translation>
    </message>
    <message>
      <source>It cannot run yet. {fault}</source>
      <translation>还不能运行。{fault}</translation>
    </message>
    <message>
      <source>It checks Sarsa, Q-learning, Expected Sarsa, n-step Sarsa, n-step TD and on-policy Monte Carlo. If you meant one of them, choose it (--algorithm) to see the first wrong update.</source>
      <translation>它能检查 Sarsa、Q 学习、期望 Sarsa、n 步 Sarsa、n 步 TD 和同策略蒙特卡洛。如果你写的是其中之一，请选择它（--algorithm），即可看到第一次错误的更新。</translation>
    </message>
    <message>
      <source>It earned {reward} and ended the episode at {landed}.</source>
      <translation>它得到 {reward}，并在 {landed} 结束回合。</translation>
    </message>
    <message>
      <source>It earned {reward} and reached {reached}.</source>
      <translation>它得到 {reward}，到达 {reached}。</translation>
    </message>
    <message>
      <source>It earned {reward} and stayed where it was.</source>
      <translation>它得到 {reward}，留在原地。</translation>
    </message>
    <message>
      <source>It ends with a policy that can still be improved, in state {state}.</source>
      <translation>它最终的策略在状态 {state} 还可以改进。</translation>
    </message>
    <message>
      <source>It explores with the other actions, but never with {action}.</source>
      <translation>它用其他动作探索，却从不用“{action}”。</translation>
    </message>
    <message>
      <source>It fell at {landed} and earned {reward}. The episode goes on from {reached}.</source>
      <translation>它在 {landed} 坠落，得到 {reward}。回合从 {reached} 继续。</translation>
    </message>
    <message>
      <source>It fell at {landed} and earned {reward}. The episode is over.</source>
      <translation>它在 {landed} 坠落，得到 {reward}。回合结束。</translation>
    </message>
    <message>
      <source>It fits {numbers}.</source>
      <translation>拟合结果：{numbers}。</translation>
    </message>
    <message>
      <source>It gets there only if α shrinks. With a constant α, its values can wobble for ever.</source>
      <translation>只有 α 逐渐缩小才能达到。α 不变时，价值可能一直波动。</translation>
    </message>
    <message>
      <source>It goes for the lowest values throughout. That is right if they are costs.</source>
      <translation>它始终取最低的价值。如果这些是代价，那就是对的。</translation>
    </message>
    <message>
      <source>It grew more random as it learned: ε rose from about {first} to {last}.</source>
      <translation>它越学越随机：ε 从约 {first} 升到了 {last}。</translation>
    </message>
    <message>
      <source>It has format {version}, which needs a newer gridlab</source>
      <translation>文件格式为第 {version} 版，需要较新版本的 gridlab</translation>
    </message>
    <message>
      <source>It has hardly ever seen the marked reward: in about {n:,} of {episodes:,} episodes.</source>
      <translation>它几乎没见过标出的奖励：{episodes:,} 个回合里只有约 {n:,} 个。</translation>
    </message>
    <message>
      <source>It has learned what it can while exploring: its greedy policy is worth {value}, but the best is {best}.</source>
      <translation>在保持探索的前提下它已尽力学会：贪心策略的价值是 {value}，而最好的是 {best}。</translation>
    </message>
    <message>
      <source>It has learned: its greedy policy is optimal.</source>
      <translation>学会了：它的贪心策略已是最优。</translation>
    </message>
    <message>
      <source>It has learned: its greedy policy is worth {value}, like the best.</source>
      <translation>已经学会：贪心策略的价值是 {value}，与最好的相同。</translation>
    </message>
    <message>
      <source>It has learned: its greedy policy is worth {value}; the best is {best}.</source>
      <translation>已经学会：贪心策略的价值是 {value}，最好的是 {best}。</translation>
    </message>
    <message>
      <source>It has learned: its greedy policy keeps to a loop that pays.</source>
      <translation>学会了：它的贪心策略一直沿着有奖励的环路走。</translation>
    </message>
    <message>
      <source>It has more than the limit of {limit:,} actions</source>
      <translation>动作数超过了 {limit:,} 的上限</translation>
    </message>
    <message>
      <source>It has more than the limit of {limit:,} cells</source>
      <translation>超过了 {limit:,} 个单元格的上限</translation>
    </message>
    <message>
      <source>It has more than the limit of {limit:,} outcomes</source>
      <translation>结果数超过了 {limit:,} 的上限</translation>
    </message>
    <message>
      <source>It has more than the limit of {limit:,} rows</source>
      <translation>超过了 {limit:,} 行的上限</translation>
    </message>
    <message>
      <source>It has more than the limit of {limit:,} states</source>
      <translation>状态数超过了 {limit:,} 的上限</translation>
    </message>
    <message>
      <source>It has never reached the marked reward, so it has nothing to learn the way from.</source>
      <translation>它从未到达标出的奖励，所以无从学会怎么走。</translation>
    </message>
    <message>
      <source>It has not learned: it cannot get to a goal.</source>
      <translation>还没学会：它到不了终点。</translation>
    </message>
    <message>
      <source>It has not learned: its greedy policy can loop for ever, at {at}.</source>
      <translation>还没学会：它的贪心策略可能在 {at} 陷入死循环。</translation>
    </message>
    <message>
      <source>It has not learned: its greedy policy is worth {value}, and should come near {aim}.</source>
      <translation>还没学会：它的贪心策略价值是 {value}，应当接近 {aim}。</translation>
    </message>
    <message>
      <source>It has not learned: its greedy policy misses the best loop.</source>
      <translation>还没学会：它的贪心策略没有走最好的环路。</translation>
    </message>
    <message>
      <source>It has not learned: its greedy policy misses the best route.</source>
      <translation>还没学会：它的贪心策略没有走最优路线。</translation>
    </message>
    <message>
      <source>It has not learned: its values have grown without bound.</source>
      <translation>还没学会：它的价值已无限增大。</translation>
    </message>
    <message>
      <source>It has not learned: whatever it does, an episode may never end, so with γ = 1 every policy is worth −∞.</source>
      <translation>还没学会：无论怎么做，回合都可能永不结束，所以 γ = 1 时每个策略的价值都是 −∞。</translation>
    </message>
    <message>
      <source>It has settled for a near, small reward, and has hardly seen the marked one.</source>
      <translation>它满足于近处的小奖励，几乎没见过标出的那个。</translation>
    </message>
    <message>
      <source>It holds only one of the methods that were asked for.</source>
      <translation>它只包含所要求的方法之一。</translation>
    </message>
    <message>
      <source>It is a NumPy array. Save it as text, with numpy.savetxt.</source>
      <translation>这是 NumPy 数组。请用 numpy.savetxt 把它保存为文本。</translation>
    </message>
    <message>
      <source>It is a Python pickle. gridlab never opens those, since they can run code. In your own program, save the numbers with numpy.save or json.dump.</source>
      <translation>这是 Python 的 pickle 文件。它可能运行代码，所以 gridlab 从不打开。请在你的程序中用 numpy.save 或 json.dump 保存数值。</translation>
    </message>
    <message>
      <source>It is a folder</source>
      <translation>它是文件夹</translation>
    </message>
    <message>
      <source>It is a picture or a PDF. gridlab reads maps and tables as text, such as CSV.</source>
      <translation>这是图片或 PDF。gridlab 读取文本形式的地图和表格，例如 CSV。</translation>
    </message>
    <message>
      <source>It is a saved run, not a world. Open it in the window, or with load_run.</source>
      <translation>这是保存的运行，不是世界。请在窗口中或用 load_run 打开。</translation>
    </message>
    <message>
      <source>It is a script, and was not run.</source>
      <translation>这是脚本，未被运行。</translation>
    </message>
    <message>
      <source>It is a workbook or another packed file, such as .xlsx. In your spreadsheet, choose Save As and then CSV UTF-8.</source>
      <translation>这是工作簿或其他压缩文件，例如 .xlsx。请在电子表格中选择“另存为”，再选择 CSV UTF-8。</translation>
    </message>
    <message>
      <source>It is an input, which would be lost</source>
      <translation>它是输入文件，会因此丢失</translation>
    </message>
    <message>
      <source>It is at another step of its own. This is the rule that it would use:</source>
      <translation>它正处在自己的另一步。它会使用的规则是：</translation>
    </message>
    <message>
      <source>It is damaged, or is not a run that gridlab saved</source>
      <translation>文件已损坏，或不是 gridlab 保存的运行</translation>
    </message>
    <message>
      <source>It is damaged, or was not saved by NumPy</source>
      <translation>文件已损坏，或不是由 NumPy 保存的</translation>
    </message>
    <message>
      <source>It is larger than the limit of {limit:g} MB</source>
      <translation>文件超过了 {limit:g} MB 的上限</translation>
    </message>
    <message>
      <source>It is not UTF-8 text. Save it again with the encoding UTF-8.</source>
      <translation>这不是 UTF-8 文本，请用 UTF-8 编码重新保存。</translation>
    </message>
    <message>
      <source>It is not a record that this version of gridlab can read</source>
      <translation>这不是此版本的 gridlab 能读取的记录</translation>
    </message>
    <message>
      <source>It is not a sheet of marks from gridlab, and would be lost. Choose another name.</source>
      <translation>这不是 gridlab 的成绩表，覆盖后会丢失。请换一个名称。</translation>
    </message>
    <message>
      <source>It is not valid JSON: {cause}</source>
      <translation>这不是有效的 JSON：{cause}</translation>
    </message>
    <message>
      <source>It is not valid TOML: {cause}</source>
      <translation>这不是有效的 TOML：{cause}</translation>
    </message>
    <message>
      <source>It is the update of {entry} in episode {episode}.</source>
      <translation>这是第 {episode} 回合中对 {entry} 的更新。</translation>
    </message>
    <message>
      <source>It is the update of {entry} in sweep {sweep}.</source>
      <translation>这是第 {sweep} 轮遍历中对 {entry} 的更新。</translation>
    </message>
    <message>
      <source>It is worth {value}; the best is {best}.</source>
      <translation>它的价值是 {value}，最好的是 {best}。</translation>
    </message>
    <message>
      <source>It keeps to what it found first. At {cell}, its tries of a worse action outnumber those of the best by {taken:,} to {tries:,}.</source>
      <translation>它守着最先找到的做法。在 {cell}，它选了 {taken:,} 次较差的动作，最优动作却只试过 {tries:,} 次。</translation>
    </message>
    <message>
      <source>It learns from rewards of its own that differ for the very same step.</source>
      <translation>它用自己的奖励来学习，而完全相同的一步得到的奖励却不同。</translation>
    </message>
    <message>
      <source>It learns only from the end of each episode, back to its last random step, and those ends are short. In the marked cells it has taken actions whose values never moved.</source>
      <translation>它只从每个回合的末尾学习，回溯到最后一次随机动作为止，而这些末尾很短。在标记的格子里，它选过的动作的价值从未改变。</translation>
    </message>
    <message>
      <source>It learns only from the ends of episodes, so it can take very long to get there.</source>
      <translation>它只从回合的末尾学习，所以可能要很久才能达到。</translation>
    </message>
    <message>
      <source>It looks like a step log, which needs a header row that names {columns}, and value if its updates are to be checked</source>
      <translation>这看起来是单步日志，它的表头行需要列出 {columns}；若要检查更新，还需要 value</translation>
    </message>
    <message>
      <source>It loops: from {cells} the episode never ends.</source>
      <translation>存在死循环：从 {cells} 出发，回合永不结束。</translation>
    </message>
    <message>
      <source>It makes no update in some states, where it always takes the same action.</source>
      <translation>它在某些状态下不做更新，而在那里它总是采取同一个动作。</translation>
    </message>
    <message>
      <source>It must hold an array of numbers. Other objects, such as a dictionary, would have to be unpickled, which can run code.</source>
      <translation>文件必须是数字数组。字典等其他对象需要用 pickle 读取，可能会执行代码。</translation>
    </message>
    <message>
      <source>It must keep the map's size and the moves</source>
      <translation>地图大小和移动方式必须保持不变</translation>
    </message>
    <message>
      <source>It needs more sweeps.</source>
      <translation>还需要更多轮遍历。</translation>
    </message>
    <message>
      <source>It never takes {action}, though that had the highest value in {count:,} choices.</source>
      <translation>它从不选择 {action}，尽管在 {count:,} 次选择中这个动作的价值最高。</translation>
    </message>
    <message>
      <source>It pays itself other rewards than the environment's, and was judged by those: {list}.</source>
      <translation>它使用了与环境不同的奖励，判定依据的是这些奖励：{list}。</translation>
    </message>
    <message>
      <source>It replays each episode backward, once that has ended. This order is sound.</source>
      <translation>它在每个回合结束后倒序重放。这个顺序没有问题。</translation>
    </message>
    <message>
      <source>It replays each episode forward, once that has ended. This order is sound.</source>
      <translation>它在每个回合结束后顺序重放。这个顺序没有问题。</translation>
    </message>
    <message>
      <source>It slipped {way}.</source>
      <translation>它向{way}打滑了。</translation>
    </message>
    <message>
      <source>It stands alone.</source>
      <translation>它只能单独使用。</translation>
    </message>
    <message>
      <source>It stopped after sweep {n:,}, in which a value still changed by {change}.</source>
      <translation>它在第 {n:,} 次遍历后停止，而这次遍历中仍有价值改变了 {change}。</translation>
    </message>
    <message>
      <source>It unpacks to more than the limit of {limit:g} MB</source>
      <translation>解压后超过了 {limit:g} MB 的上限</translation>
    </message>
    <message>
      <source>It updates in place, with γ = {gamma}.</source>
      <translation>它就地更新，γ = {gamma}。</translation>
    </message>
    <message>
      <source>It was checked as {method}, going by the name {name}.</source>
      <translation>根据名称 {name}，按 {method} 进行了检查。</translation>
    </message>
    <message>
      <source>It was checked as {method}. Only a script can show several methods.</source>
      <translation>已按 {method} 检查。只有脚本才能体现多种方法。</translation>
    </message>
    <message>
      <source>It was saved by a newer gridlab. Update gridlab to open it.</source>
      <translation>它由较新版本的 gridlab 保存，请升级 gridlab 后再打开。</translation>
    </message>
    <message>
      <source>It would be the same with: {causes}.</source>
      <translation>即使犯了以下错误，结果也一样：{causes}。</translation>
    </message>
    <message>
      <source>Its A′ was {announced}, but the next row goes {taken}.</source>
      <translation>它的 A′ 是“{announced}”，下一行执行的却是“{taken}”。</translation>
    </message>
    <message>
      <source>Its backups are right, but that is not enough.</source>
      <translation>它的回溯都正确，但这还不够。</translation>
    </message>
    <message>
      <source>Its choices fit an ε of about {epsilon}.</source>
      <translation>它的动作选择符合约为 {epsilon} 的 ε。</translation>
    </message>
    <message>
      <source>Its choices fit an ε that falls from about {first} to {last}.</source>
      <translation>它的动作选择符合从约 {first} 降到 {last} 的 ε。</translation>
    </message>
    <message>
      <source>Its episode is over, so it waits for the other agent.</source>
      <translation>它的回合已结束，正在等待另一个智能体。</translation>
    </message>
    <message>
      <source>Its gains and losses nearly cancel, and beside them that gap is small.</source>
      <translation>它的得失几乎抵消，与之相比这个差距很小。</translation>
    </message>
    <message>
      <source>Its keys could be states or actions. Name the actions.</source>
      <translation>它的键既可能是状态，也可能是动作。请写出动作的名称。</translation>
    </message>
    <message>
      <source>Its keys or brackets are nested too deeply</source>
      <translation>键或括号嵌套得太深</translation>
    </message>
    <message>
      <source>Its model keeps only the last outcome of each action, and here outcomes vary. So it plans as if that one outcome were certain.</source>
      <translation>它的模型只记住每个动作最近的一次结果，而这里的结果是随机的。所以它规划时把那一次结果当成了必然。</translation>
    </message>
    <message>
      <source>Its next action will be {action} ({how}).</source>
      <translation>下一个动作将是 {action}（{how}）。</translation>
    </message>
    <message>
      <source>Its policy still suits what came before. Episodes since: {n:,}.</source>
      <translation>它的策略仍然适合变化之前的情况。此后的回合数：{n:,}。</translation>
    </message>
    <message>
      <source>Its settings changed {when}.</source>
      <translation>它的设置在{when}改变过。</translation>
    </message>
    <message>
      <source>Its terminals have values of their own. That is right if those stand for the rewards there.</source>
      <translation>它的终止状态有自己的价值。如果这些价值代表那里的奖励，就是正确的。</translation>
    </message>
    <message>
      <source>Its update waits for A′: choose the next action.</source>
      <translation>这一步的更新在等待 A′：请选择下一个动作。</translation>
    </message>
    <message>
      <source>Its updates agree with {method} only if some episodes were cut unseen.</source>
      <translation>只有当某些回合在未被察觉时被截断，它的更新才与{method}一致。</translation>
    </message>
    <message>
      <source>Its updates agree with {method}, but some episodes make none.</source>
      <translation>它的更新与 {method} 一致，但有些回合没有更新。</translation>
    </message>
    <message>
      <source>Its value</source>
      <translation>它的价值</translation>
    </message>
    <message>
      <source>Its values are still on their way: {episodes:,} episodes are too few at this pace. At {cell}, {arrow} has come to {value}, and should reach {exact}.</source>
      <translation>它的价值还在半路上：照这个速度，{episodes:,} 个回合不够。在 {cell}，{arrow} 才到 {value}，应达到 {exact}。</translation>
    </message>
    <message>
      <source>Its values have strayed. At {cell}, {arrow} stands at {value} and should be {exact}, and {episodes:,} episodes have not put that right.</source>
      <translation>它的价值走偏了。在 {cell}，{arrow} 现在是 {value}，应为 {exact}，{episodes:,} 个回合也没能纠正过来。</translation>
    </message>
    <message>
      <source>Its values were nearly always tied, so its choices show little. Run for longer.</source>
      <translation>它的价值几乎总是并列，动作选择说明不了什么。请运行更久。</translation>
    </message>
    <message>
      <source>Its α was 1/n until step {t:,}, and then rose.</source>
      <translation>它的 α 在第 {t:,} 步之前是 1/n，之后变大了。</translation>
    </message>
    <message>
      <source>Jack's car rental</source>
      <translation>杰克租车</translation>
    </message>
    <message>
      <source>Jump to a cell</source>
      <translation>跳到某一格</translation>
    </message>
    <message>
      <source>Keep these edits</source>
      <translation>保留这些编辑</translation>
    </message>
    <message>
      <source>Kept. Every new run and every comparison now makes these changes.</source>
      <translation>已保留。此后每次新的运行和比较都会做这些改变。</translation>
    </message>
    <message>
      <source>Key: {title}</source>
      <translation>答案：{title}</translation>
    </message>
    <message>
      <source>Keyboard shortcuts</source>
      <translation>键盘快捷键</translation>
    </message>
    <message>
      <source>King's</source>
      <translation>八个方向</translation>
    </message>
    <message>
      <source>King's, stay</source>
      <translation>八向加停留</translation>
    </message>
    <message>
      <source>L&amp;esson</source>
      <translation>课程(&amp;E)</translation>
    </message>
    <message>
      <source>Lan&amp;guage</source>
      <translation>语言(&amp;G)</translation>
    </message>
    <message>
      <source>Layers</source>
      <translation>图层</translation>
    </message>
    <message>
      <source>Learn as fast as possible</source>
      <translation>以最快的速度学习</translation>
    </message>
    <message>
      <source>Learn from a step &amp;log…</source>
      <translation>从单步日志学习(&amp;L)…</translation>
    </message>
    <message>
      <source>Learn from a step log</source>
      <translation>从单步日志学习</translation>
    </message>
    <message>
      <source>Learn from only the first visit in each episode, or from every visit.</source>
      <translation>只从每个回合的首次访问学习，还是从每次访问学习。</translation>
    </message>
    <message>
      <source>Learn from recorded steps, in place of the agent's own</source>
      <translation>用记录下来的经验代替智能体自己的经验来学习</translation>
    </message>
    <message>
      <source>Learn from the agent's o&amp;wn steps</source>
      <translation>从智能体自己的经验学习(&amp;W)</translation>
    </message>
    <message>
      <source>Learned</source>
      <translation>学到的</translation>
    </message>
    <message>
      <source>Learned − exact</source>
      <translation>学到的 − 精确解</translation>
    </message>
    <message>
      <source>Learning curve</source>
      <translation>学习曲线</translation>
    </message>
    <message>
      <source>Learning from a recorded log.</source>
      <translation>正在从日志学习。</translation>
    </message>
    <message>
      <source>Learns a policy's state values by averaging the returns that really followed.</source>
      <translation>对实际得到的回报取平均，学习策略的状态价值。</translation>
    </message>
    <message>
      <source>Learns a policy's state values from n rewards and an estimate. n = 1 is TD(0).</source>
      <translation>用 n 个奖励加一个估计值学习策略的状态价值。n = 1 即 TD(0)。</translation>
    </message>
    <message>
      <source>Learns a policy's state values, passing each error back along the route.</source>
      <translation>学习策略的状态价值，把每个误差沿来路传回去。</translation>
    </message>
    <message>
      <source>Learns the greedy policy from exploring episodes, by weighing them.</source>
      <translation>给探索的回合加权，从中学习贪心策略。</translation>
    </message>
    <message>
      <source>Leave out the planning updates.</source>
      <translation>不必计算规划更新。</translation>
    </message>
    <message>
      <source>Leave them out</source>
      <translation>不运行它们</translation>
    </message>
    <message>
      <source>Left out the blank cells around the maze.</source>
      <translation>已略去迷宫周围的空白格子。</translation>
    </message>
    <message>
      <source>Left out the blank lines between the rows, and read them as one map.</source>
      <translation>已略去各行之间的空行，并把它们读作同一张地图。</translation>
    </message>
    <message>
      <source>Left, right</source>
      <translation>左右</translation>
    </message>
    <message>
      <source>Lesson</source>
      <translation>课程</translation>
    </message>
    <message>
      <source>Letter</source>
      <translation>字母</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>浅色</translation>
    </message>
    <message>
      <source>Line {line} gives state {state} again</source>
      <translation>第 {line} 行重复给出了状态 {state}</translation>
    </message>
    <message>
      <source>Line {line} is longer than the limit of {limit:,} characters</source>
      <translation>第 {line} 行超过了 {limit:,} 个字符的上限</translation>
    </message>
    <message>
      <source>Line {line} is not about a cell of this {rows}x{columns} world</source>
      <translation>第 {line} 行不对应这个 {rows}x{columns} 世界中的任何格子</translation>
    </message>
    <message>
      <source>Line {line} of code cell {cell}</source>
      <translation>代码单元 {cell} 的第 {line} 行</translation>
    </message>
    <message>
      <source>Line {line} of {file}</source>
      <translation>{file} 的第 {line} 行</translation>
    </message>
    <message>
      <source>Line {line} should have {width} cells, not {count}</source>
      <translation>第 {line} 行应有 {width} 个单元格，而不是 {count} 个</translation>
    </message>
    <message>
      <source>Line {line}, column {column}: {cell} is not a number</source>
      <translation>第 {line} 行第 {column} 列：{cell} 不是数字</translation>
    </message>
    <message>
      <source>Line {line}: A comma is missing after the row.</source>
      <translation>第 {line} 行：这一行后面缺少逗号。</translation>
    </message>
    <message>
      <source>Line {line}: This is no Python list: {cause}</source>
      <translation>第 {line} 行：这不是 Python 列表：{cause}</translation>
    </message>
    <message>
      <source>Line {line}: Unknown tile {cell} at row {row}, column {column} of the map.</source>
      <translation>第 {line} 行：地图第 {row} 行第 {column} 列有未知格子 {cell}。</translation>
    </message>
    <message>
      <source>Line {line}: Write each row and cell out. gridlab does not run code, such as that at column {column}.</source>
      <translation>第 {line} 行：请逐行逐格写出。gridlab 不运行代码，例如第 {column} 列处的代码。</translation>
    </message>
    <message>
      <source>Line {line}: {cause}</source>
      <translation>第 {line} 行：{cause}</translation>
    </message>
    <message>
      <source>Line {line}: {cell} can be read in two ways. Leave out any thousands mark.</source>
      <translation>第 {line} 行：{cell} 有两种读法。请去掉千位分隔符。</translation>
    </message>
    <message>
      <source>Line {line}: {cell} can be read in two ways. Write it without a comma.</source>
      <translation>第 {line} 行：{cell} 有两种读法，请不要用逗号。</translation>
    </message>
    <message>
      <source>Line: where that leads</source>
      <translation>线：按箭头所走的路线</translation>
    </message>
    <message>
      <source>List every key</source>
      <translation>列出所有按键</translation>
    </message>
    <message>
      <source>Look at every line that sets the reward.</source>
      <translation>请查看每一行给奖励赋值的代码。</translation>
    </message>
    <message>
      <source>Look at line {line} of code cell {cell}.</source>
      <translation>请看第 {cell} 个代码单元的第 {line} 行。</translation>
    </message>
    <message>
      <source>Look at line {line}.</source>
      <translation>请看第 {line} 行。</translation>
    </message>
    <message>
      <source>Look closer at the map</source>
      <translation>放大地图</translation>
    </message>
    <message>
      <source>Looking for the cause…</source>
      <translation>正在查找原因…</translation>
    </message>
    <message>
      <source>Loops</source>
      <translation>死循环</translation>
    </message>
    <message>
      <source>Make the edits of this run part of the world, to happen again in every run</source>
      <translation>把这次运行中的编辑写入世界，让它们在每次运行中重演</translation>
    </message>
    <message>
      <source>Make the table once, before the loop over episodes.</source>
      <translation>只创建一次价值表，放在回合循环之前。</translation>
    </message>
    <message>
      <source>Make these changes, and run again from the start</source>
      <translation>采用这些改动，并从头再运行一次</translation>
    </message>
    <message>
      <source>Many runs, side by side</source>
      <translation>并排比较多次运行</translation>
    </message>
    <message>
      <source>Map of the world</source>
      <translation>世界地图</translation>
    </message>
    <message>
      <source>Mark &amp;mistakes</source>
      <translation>标出错误(&amp;M)</translation>
    </message>
    <message>
      <source>Mark the entry's trace z; δ ← target − its value</source>
      <translation>标记该项的资格迹 z；δ ← 目标 − 该项的价值</translation>
    </message>
    <message>
      <source>Mark the states whose greedy action is wrong (×) or untried (?)</source>
      <translation>标出贪心动作错误（×）或未尝试（?）的状态</translation>
    </message>
    <message>
      <source>Maximization bias</source>
      <translation>最大化偏差</translation>
    </message>
    <message>
      <source>Maximization bias: Q-learning against Double Q</source>
      <translation>最大化偏差：Q 学习与双 Q 学习</translation>
    </message>
    <message>
      <source>Maze</source>
      <translation>迷宫</translation>
    </message>
    <message>
      <source>Maze {seed}</source>
      <translation>迷宫 {seed}</translation>
    </message>
    <message>
      <source>Mean of Q</source>
      <translation>Q 的期望</translation>
    </message>
    <message>
      <source>Mean of both</source>
      <translation>两表平均</translation>
    </message>
    <message>
      <source>Meant as</source>
      <translation>应为</translation>
    </message>
    <message>
      <source>Median run</source>
      <translation>居中的一次</translation>
    </message>
    <message>
      <source>Method</source>
      <translation>方法</translation>
    </message>
    <message>
      <source>Method of agent B</source>
      <translation>智能体 B 的方法</translation>
    </message>
    <message>
      <source>Mistakes</source>
      <translation>错误</translation>
    </message>
    <message>
      <source>Model(S,A) ← R, S′</source>
      <translation>模型(S,A) ← R, S′</translation>
    </message>
    <message>
      <source>Monte Carlo</source>
      <translation>蒙特卡洛</translation>
    </message>
    <message>
      <source>Monte Carlo prediction</source>
      <translation>蒙特卡洛预测</translation>
    </message>
    <message>
      <source>Monte Carlo, exploring starts</source>
      <translation>蒙特卡洛（试探性出发）</translation>
    </message>
    <message>
      <source>Monte Carlo, off-policy</source>
      <translation>蒙特卡洛（异策略）</translation>
    </message>
    <message>
      <source>More</source>
      <translation>更多</translation>
    </message>
    <message>
      <source>More tiles</source>
      <translation>更多地块</translation>
    </message>
    <message>
      <source>More wrong states: {count:,}.</source>
      <translation>其他错误的状态：{count:,} 个。</translation>
    </message>
    <message>
      <source>More…</source>
      <translation>更多…</translation>
    </message>
    <message>
      <source>Move Q of the step n back toward G</source>
      <translation>让 n 步之前的 Q 向 G 靠近</translation>
    </message>
    <message>
      <source>Move V of the step n back toward G</source>
      <translation>让 n 步之前的 V 向 G 靠近</translation>
    </message>
    <message>
      <source>Move a start or goal</source>
      <translation>移动起点或终点</translation>
    </message>
    <message>
      <source>Move a state</source>
      <translation>移动状态</translation>
    </message>
    <message>
      <source>Move the selection; in Drive mode, the agent</source>
      <translation>移动选择框；手动驾驶时移动智能体</translation>
    </message>
    <message>
      <source>Move the start</source>
      <translation>移动起点</translation>
    </message>
    <message>
      <source>Moves</source>
      <translation>移动</translation>
    </message>
    <message>
      <source>My script</source>
      <translation>我的脚本</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Name the method (--algorithm) to see the first backup that differs from it.</source>
      <translation>请指明方法（--algorithm），即可看到第一次与之不同的回溯。</translation>
    </message>
    <message>
      <source>Ne&amp;xt update of the selection</source>
      <translation>所选项的下一次更新(&amp;X)</translation>
    </message>
    <message>
      <source>Neither has learned.</source>
      <translation>两个都还没学会。</translation>
    </message>
    <message>
      <source>New policy</source>
      <translation>新策略</translation>
    </message>
    <message>
      <source>New tile</source>
      <translation>新建地块</translation>
    </message>
    <message>
      <source>New tile…</source>
      <translation>新建地块…</translation>
    </message>
    <message>
      <source>New value</source>
      <translation>新价值</translation>
    </message>
    <message>
      <source>New world</source>
      <translation>新建世界</translation>
    </message>
    <message>
      <source>Next difference</source>
      <translation>下一处分歧</translation>
    </message>
    <message>
      <source>Next difference: {entry} changes by {a} for A, and by {b} for B.</source>
      <translation>下一处分歧：{entry} 在 A 中改变 {a}，在 B 中改变 {b}。</translation>
    </message>
    <message>
      <source>Next question</source>
      <translation>下一题</translation>
    </message>
    <message>
      <source>Next state</source>
      <translation>下一状态</translation>
    </message>
    <message>
      <source>Next update ▶</source>
      <translation>下次更新 ▶</translation>
    </message>
    <message>
      <source>Next value</source>
      <translation>下一价值</translation>
    </message>
    <message>
      <source>Next ▶</source>
      <translation>下一课 ▶</translation>
    </message>
    <message>
      <source>No P was in sight, so that of the given world was taken for it.</source>
      <translation>没有找到 P，所以采用了所给世界的 P。</translation>
    </message>
    <message>
      <source>No P was in sight, so what its backups read was taken for it.</source>
      <translation>没有找到 P，因此把它回溯时读到的结果当作 P。</translation>
    </message>
    <message>
      <source>No P was in sight, so what the step function gave was taken for it.</source>
      <translation>没有找到 P，所以把步函数给出的结果当作 P。</translation>
    </message>
    <message>
      <source>No backup comes to an end of the episode, so a terminal may have been overlooked.</source>
      <translation>没有一次回溯遇到回合的结束，所以脚本可能漏掉了终止状态。</translation>
    </message>
    <message>
      <source>No change that was tried makes it learn on 9 of 10 seeds.</source>
      <translation>试过的改动都不能让它在 10 个种子中学会 9 个。</translation>
    </message>
    <message>
      <source>No episode reached a terminal, so the update there was not tested.</source>
      <translation>没有回合到达终止状态，因此那里的更新未得到检验。</translation>
    </message>
    <message>
      <source>No longer learning from the log. {reason}</source>
      <translation>已停止从日志学习。{reason}</translation>
    </message>
    <message>
      <source>No recent files</source>
      <translation>没有最近的文件</translation>
    </message>
    <message>
      <source>No reward was ever seen, so every value stayed at 0, as under any rule.</source>
      <translation>从未得到奖励，所以所有价值都保持为 0，任何规则都会如此。</translation>
    </message>
    <message>
      <source>No room for: {names}.</source>
      <translation>空间不足，未显示：{names}。</translation>
    </message>
    <message>
      <source>No route from start to goal</source>
      <translation>从起点到终点没有通路</translation>
    </message>
    <message>
      <source>No route leads from the start to a goal, so no setting can help. Open a way.</source>
      <translation>从起点没有通往终点的路，所以改任何设置都没用。请打通一条路。</translation>
    </message>
    <message>
      <source>No route to the goal from the marked starts</source>
      <translation>从标出的起点到终点没有通路</translation>
    </message>
    <message>
      <source>No start has the action {name}. {hint}</source>
      <translation>没有哪个起点有动作 {name}。{hint}</translation>
    </message>
    <message>
      <source>No start: an episode begins on any floor cell</source>
      <translation>没有起点：回合从任意空地格开始</translation>
    </message>
    <message>
      <source>No step and no update was recorded. The script must train a table, such as Q or V. If a function is its world, name that (--step).</source>
      <translation>没有记录到任何步或更新。脚本必须训练一张表，如 Q 或 V。如果它的世界是一个函数，请指明（--step）。</translation>
    </message>
    <message>
      <source>No step had been recorded.</source>
      <translation>还没有记录到任何一步。</translation>
    </message>
    <message>
      <source>No step was seen, and no variables for the reward and the next state.</source>
      <translation>没有看到任何步，也没有看到表示奖励和下一状态的变量。</translation>
    </message>
    <message>
      <source>No step was seen, so each update was taken for one.</source>
      <translation>没有看到任何步，所以把每次更新当作一步。</translation>
    </message>
    <message>
      <source>No table named {name} was in reach when the script took a step.</source>
      <translation>脚本走一步时，找不到名为 {name} 的表。</translation>
    </message>
    <message>
      <source>No table of values was found. It must be an array, lists or a dictionary of numbers, in a variable or an attribute.</source>
      <translation>没有找到价值表。它必须是存放在变量或属性中的数组、列表或字典，内容为数字。</translation>
    </message>
    <message>
      <source>No training of the script is {method}.</source>
      <translation>脚本中没有哪次训练是 {method}。</translation>
    </message>
    <message>
      <source>No update at this moment</source>
      <translation>此刻没有更新</translation>
    </message>
    <message>
      <source>No update can be checked. That needs a column named value, with Q(S,A) after each.</source>
      <translation>无法检查任何更新。需要名为 value 的一列，记录每次更新后的 Q(S,A)。</translation>
    </message>
    <message>
      <source>No update gives these values.</source>
      <translation>任何更新都得不到这些价值。</translation>
    </message>
    <message>
      <source>No wrong update has been found so far.</source>
      <translation>目前还没有发现错误的更新。</translation>
    </message>
    <message>
      <source>Noisy rewards</source>
      <translation>带噪声的奖励</translation>
    </message>
    <message>
      <source>None of the usual mistakes explains every update, so none is named.</source>
      <translation>常见错误中没有一个能解释全部更新，因此不给出原因。</translation>
    </message>
    <message>
      <source>Not checked</source>
      <translation>未检查</translation>
    </message>
    <message>
      <source>Not its aim: it seeks the best it can do while exploring (ε-greedy).</source>
      <translation>这不是它的目标：它追求的是边探索边能做到的最好（ε-贪心）。</translation>
    </message>
    <message>
      <source>Not now</source>
      <translation>以后再说</translation>
    </message>
    <message>
      <source>Not quite, and no usual mistake gives that number.</source>
      <translation>不太对，而且常见错误都得不出这个数。</translation>
    </message>
    <message>
      <source>Not quite.</source>
      <translation>不太对。</translation>
    </message>
    <message>
      <source>Not quite. Perhaps one of these:</source>
      <translation>不太对。可能是以下原因之一：</translation>
    </message>
    <message>
      <source>Not run yet</source>
      <translation>尚未运行</translation>
    </message>
    <message>
      <source>Nothing follows a terminal, so the target there is the reward alone.</source>
      <translation>终止之后什么也没有，所以那里的目标只有奖励。</translation>
    </message>
    <message>
      <source>Nothing follows an outcome that ends the episode: it is worth its reward alone.</source>
      <translation>结束回合的结果之后什么也没有：它的价值只是它的奖励。</translation>
    </message>
    <message>
      <source>Nothing follows the end, so it is worth 0.</source>
      <translation>终止之后什么也没有，所以价值为 0。</translation>
    </message>
    <message>
      <source>Nothing is learned yet: an update waits for {n} rewards.</source>
      <translation>还没有学习：一次更新要等到 {n} 个奖励。</translation>
    </message>
    <message>
      <source>Nothing is learned yet: the return is known only when the episode ends.</source>
      <translation>还没有学习：回合结束时才知道回报。</translation>
    </message>
    <message>
      <source>Nothing that it learns is kept: {cause}.</source>
      <translation>它学到的东西都没有保留：{cause}。</translation>
    </message>
    <message>
      <source>Now {value} · exact {exact} · visits {n:,}</source>
      <translation>当前 {value} · 精确值 {exact} · 访问 {n:,} 次</translation>
    </message>
    <message>
      <source>Numbers that are not ticked are fitted, but γ is then the world's.</source>
      <translation>未勾选的数值由拟合得出，但 γ 取世界自带的值。</translation>
    </message>
    <message>
      <source>OK</source>
      <translation>确定</translation>
    </message>
    <message>
      <source>Of the numbers in the cells, or on the y axis.</source>
      <translation>用于格子中的数字或纵轴上的数字。</translation>
    </message>
    <message>
      <source>Off-policy: learns the value of acting greedily, whatever it really does.</source>
      <translation>异策略：无论实际怎么做，都学习贪心行动的价值。</translation>
    </message>
    <message>
      <source>Old value</source>
      <translation>旧价值</translation>
    </message>
    <message>
      <source>On entering it</source>
      <translation>进入时</translation>
    </message>
    <message>
      <source>On leaving it</source>
      <translation>离开时</translation>
    </message>
    <message>
      <source>On leaving, the agent stands here first, and then any action sets the tile off</source>
      <translation>若为“离开时”，智能体先站在这里，之后任何动作都会触发地块</translation>
    </message>
    <message>
      <source>On the best route, its random steps (ε = {epsilon}) would cost too much.</source>
      <translation>在最优路线上，它的随机动作（ε = {epsilon}）代价太大。</translation>
    </message>
    <message>
      <source>On the best route, its random steps (ε = {epsilon}) would too often fall off the cliff.</source>
      <translation>在最优路线上，它的随机动作（ε = {epsilon}）太容易掉下悬崖。</translation>
    </message>
    <message>
      <source>On the best route, its random steps (ε = {epsilon}) would too often fall.</source>
      <translation>在最优路线上，它的随机动作（ε = {epsilon}）太容易掉下去。</translation>
    </message>
    <message>
      <source>On the map</source>
      <translation>在地图上</translation>
    </message>
    <message>
      <source>On-policy: learns the value of what it really does, exploration included.</source>
      <translation>同策略：学习自己实际行为的价值，探索也算在内。</translation>
    </message>
    <message>
      <source>One of them updates it more often in this step.</source>
      <translation>其中一个在这一步里更新它的次数更多。</translation>
    </message>
    <message>
      <source>One run, closely</source>
      <translation>细看一次运行</translation>
    </message>
    <message>
      <source>One seed gives one world</source>
      <translation>同一个种子生成同一个世界</translation>
    </message>
    <message>
      <source>One table picks the best action and another values it, so luck does not inflate it.</source>
      <translation>一张表挑选最好的动作，另一张表给它估值，运气就不会抬高估计。</translation>
    </message>
    <message>
      <source>One that diverged</source>
      <translation>发散的一次</translation>
    </message>
    <message>
      <source>One that loops</source>
      <translation>死循环的一次</translation>
    </message>
    <message>
      <source>Only a run or a comparison has a curve</source>
      <translation>只有运行或比较才有曲线</translation>
    </message>
    <message>
      <source>Only an agent that chooses its own actions can be driven</source>
      <translation>只有自己选择动作的智能体才能手动驾驶</translation>
    </message>
    <message>
      <source>Only the first {t:,} of its {count:,} steps were checked.</source>
      <translation>共 {count:,} 步，只检查了前 {t:,} 步。</translation>
    </message>
    <message>
      <source>Only {name} was opened. Drop one file at a time.</source>
      <translation>只打开了 {name}。请一次拖入一个文件。</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open &amp;recent</source>
      <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
      <source>Open a built-in world</source>
      <translation>打开内置世界</translation>
    </message>
    <message>
      <source>Open a text map or spreadsheet cells from the clipboard</source>
      <translation>打开剪贴板中的文本地图或电子表格单元格</translation>
    </message>
    <message>
      <source>Open a world, a map, a run, a table or a log</source>
      <translation>打开世界、地图、运行、价值表或日志</translation>
    </message>
    <message>
      <source>Open field</source>
      <translation>空旷的场地</translation>
    </message>
    <message>
      <source>Open in Learn</source>
      <translation>在“学习”中打开</translation>
    </message>
    <message>
      <source>Opened {name}</source>
      <translation>已打开 {name}</translation>
    </message>
    <message>
      <source>Optimal</source>
      <translation>最优</translation>
    </message>
    <message>
      <source>Or: {cause}</source>
      <translation>或者：{cause}</translation>
    </message>
    <message>
      <source>Order</source>
      <translation>更新方式</translation>
    </message>
    <message>
      <source>Other actions, which are not shown: {n}.</source>
      <translation>未显示的其他动作：{n} 个。</translation>
    </message>
    <message>
      <source>Other q</source>
      <translation>其余的 q</translation>
    </message>
    <message>
      <source>Out of date</source>
      <translation>结果已过时</translation>
    </message>
    <message>
      <source>Output</source>
      <translation>输出</translation>
    </message>
    <message>
      <source>Over the last {count:,} episodes, {ahead} earns {more} and {behind} {less}: a gap that may be chance.</source>
      <translation>最近 {count:,} 个回合，{ahead} 得到 {more}，{behind} 得到 {less}：这个差距可能出于偶然。</translation>
    </message>
    <message>
      <source>Overwrite</source>
      <translation>覆盖</translation>
    </message>
    <message>
      <source>Overwriting it loses those changes.</source>
      <translation>覆盖它会丢失那些改动。</translation>
    </message>
    <message>
      <source>Own steps, by episode</source>
      <translation>各走各的，按回合</translation>
    </message>
    <message>
      <source>Own steps, one for one</source>
      <translation>各走各的，逐步</translation>
    </message>
    <message>
      <source>P has {size} states and {count} actions</source>
      <translation>P 有 {size} 个状态和 {count} 个动作</translation>
    </message>
    <message>
      <source>P must be [action, state, next state], but its shape is {shape}</source>
      <translation>P 须为 [动作, 状态, 下一状态]，但它的形状是 {shape}</translation>
    </message>
    <message>
      <source>PDF document (*.pdf)</source>
      <translation>PDF 文档 (*.pdf)</translation>
    </message>
    <message>
      <source>PNG picture (*.png)</source>
      <translation>PNG 图片 (*.png)</translation>
    </message>
    <message>
      <source>P[state][action] must list (probability, next state, reward, terminated)</source>
      <translation>P[state][action] 须列出 (概率, 下一状态, 奖励, 是否终止)</translation>
    </message>
    <message>
      <source>Pace</source>
      <translation>速度</translation>
    </message>
    <message>
      <source>Paid for the step that reaches the goal, in place of the step reward</source>
      <translation>到达终点的那一步所得的奖励，代替每步奖励</translation>
    </message>
    <message>
      <source>Paid instead of the step or bump reward</source>
      <translation>代替每步奖励或撞墙奖励</translation>
    </message>
    <message>
      <source>Paint</source>
      <translation>绘制</translation>
    </message>
    <message>
      <source>Paint a line</source>
      <translation>画直线</translation>
    </message>
    <message>
      <source>Paint a line, or add another start</source>
      <translation>画直线，或再添加一个起点</translation>
    </message>
    <message>
      <source>Paint a policy's arrows in Learn, and then choose arrows here.</source>
      <translation>请先在“学习”中画出策略的箭头，再在这里选择“箭头”。</translation>
    </message>
    <message>
      <source>Paint a rectangle</source>
      <translation>绘制矩形</translation>
    </message>
    <message>
      <source>Paint all touching cells of one kind</source>
      <translation>涂满相连的同类格子</translation>
    </message>
    <message>
      <source>Paint by dragging, or with Enter. Shift draws a line, or adds a start</source>
      <translation>拖动或按回车键绘制。按住 Shift 可画直线，或添加起点</translation>
    </message>
    <message>
      <source>Paint the policy to evaluate: drag along a route, or click toward a side</source>
      <translation>画出要评估的策略：沿路线拖动，或点击格子的某一侧</translation>
    </message>
    <message>
      <source>Pan</source>
      <translation>平移</translation>
    </message>
    <message>
      <source>Panels</source>
      <translation>面板</translation>
    </message>
    <message>
      <source>Paste transitions</source>
      <translation>粘贴转移</translation>
    </message>
    <message>
      <source>Pasted a world of {count:,} states</source>
      <translation>已粘贴有 {count:,} 个状态的世界</translation>
    </message>
    <message>
      <source>Pasted a {rows}x{columns} map</source>
      <translation>已粘贴 {rows}x{columns} 的地图</translation>
    </message>
    <message>
      <source>Paused</source>
      <translation>已暂停</translation>
    </message>
    <message>
      <source>Paused after {n:,} episodes. Play again to go on.</source>
      <translation>已在 {n:,} 个回合后暂停，再次播放可继续。</translation>
    </message>
    <message>
      <source>Paused after {n:,} sweeps. Play again to go on.</source>
      <translation>已在 {n:,} 轮遍历后暂停，再次播放可继续。</translation>
    </message>
    <message>
      <source>Pays a reward of its own</source>
      <translation>有自己的奖励</translation>
    </message>
    <message>
      <source>Pick the tile under the pointer</source>
      <translation>选取指针下的地块</translation>
    </message>
    <message>
      <source>Pinch or turn the wheel to zoom, and drag to pan</source>
      <translation>双指捏合或滚动滚轮可缩放，拖动可平移</translation>
    </message>
    <message>
      <source>Planning</source>
      <translation>规划步数</translation>
    </message>
    <message>
      <source>Planning replays {entry} from memory, with no step in the world.</source>
      <translation>规划从记忆中重放 {entry}，不在世界中行动。</translation>
    </message>
    <message>
      <source>Planning takes no steps in the world, so it can share none</source>
      <translation>规划不在世界中行动，因此没有可共用的步</translation>
    </message>
    <message>
      <source>Planning takes no steps in the world, so it has no route</source>
      <translation>规划不在世界中行走，所以没有路线</translation>
    </message>
    <message>
      <source>Planning takes no steps in the world, so it has no step log</source>
      <translation>规划不在世界中行动，所以没有单步日志</translation>
    </message>
    <message>
      <source>Planning uses the world's model, and cannot learn from a log</source>
      <translation>规划使用世界的模型，不能从日志学习</translation>
    </message>
    <message>
      <source>Planning: uses the model</source>
      <translation>规划：使用模型</translation>
    </message>
    <message>
      <source>Play at the chosen pace, or pause</source>
      <translation>按所选的速度播放，或暂停</translation>
    </message>
    <message>
      <source>Playing</source>
      <translation>播放中</translation>
    </message>
    <message>
      <source>Plot</source>
      <translation>曲线图</translation>
    </message>
    <message>
      <source>Plot each agent's score against a parameter, or against a rule of the world.</source>
      <translation>画出每个智能体的得分随某个参数或世界规则的变化。</translation>
    </message>
    <message>
      <source>Plot of the comparison</source>
      <translation>比较曲线</translation>
    </message>
    <message>
      <source>Policies and routes</source>
      <translation>策略与路线</translation>
    </message>
    <message>
      <source>Policy</source>
      <translation>策略</translation>
    </message>
    <message>
      <source>Policy evaluation</source>
      <translation>策略评估</translation>
    </message>
    <message>
      <source>Policy iteration</source>
      <translation>策略迭代</translation>
    </message>
    <message>
      <source>Policy with probabilities</source>
      <translation>带概率的策略</translation>
    </message>
    <message>
      <source>Policy: {arrows}</source>
      <translation>策略：{arrows}</translation>
    </message>
    <message>
      <source>Pre&amp;vious update of the selection</source>
      <translation>所选项的上一次更新(&amp;V)</translation>
    </message>
    <message>
      <source>Precision</source>
      <translation>精度</translation>
    </message>
    <message>
      <source>Predict</source>
      <translation>猜一猜</translation>
    </message>
    <message>
      <source>Prediction has no greedy policy. Choose another measure.</source>
      <translation>预测方法没有贪心策略，请换一个指标。</translation>
    </message>
    <message>
      <source>Prediction: learns V of a given policy</source>
      <translation>预测：学习给定策略的 V</translation>
    </message>
    <message>
      <source>Presentation m&amp;ode</source>
      <translation>演示模式(&amp;O)</translation>
    </message>
    <message>
      <source>Press Run to compare the agents as they are now.</source>
      <translation>按“运行”比较当前的智能体。</translation>
    </message>
    <message>
      <source>Press Step to see the first update, or Play to watch.</source>
      <translation>按“单步”查看第一次更新，或按“播放”连续观看。</translation>
    </message>
    <message>
      <source>Preview</source>
      <translation>预览</translation>
    </message>
    <message>
      <source>Prioritized sweeping</source>
      <translation>优先遍历</translation>
    </message>
    <message>
      <source>Probability</source>
      <translation>概率</translation>
    </message>
    <message>
      <source>Progress of the comparison</source>
      <translation>比较的进度</translation>
    </message>
    <message>
      <source>Pseudo-code</source>
      <translation>伪代码</translation>
    </message>
    <message>
      <source>Put the step log away, and start a new run</source>
      <translation>收起单步日志，开始新的运行</translation>
    </message>
    <message>
      <source>Put up a fence</source>
      <translation>设置栅栏</translation>
    </message>
    <message>
      <source>Python</source>
      <translation>Python</translation>
    </message>
    <message>
      <source>Q(S,A) must be updated after every step, inside the loop.</source>
      <translation>必须在循环之内、每一步之后更新 Q(S,A)。</translation>
    </message>
    <message>
      <source>Q(S,A) set to the last reward, without α</source>
      <translation>Q(S,A) 被直接设为最后的奖励，没有用 α</translation>
    </message>
    <message>
      <source>Q(S,A) ← Q(S,A) + W / C(S,A) [G − Q(S,A)]</source>
      <translation>Q(S,A) ← Q(S,A) + W / C(S,A) [G − Q(S,A)]</translation>
    </message>
    <message>
      <source>Q(S,A) ← Q(S,A) + α [G − Q(S,A)], on first or every visit</source>
      <translation>Q(S,A) ← Q(S,A) + α [G − Q(S,A)]，首次访问或每次访问</translation>
    </message>
    <message>
      <source>Q(S,A) ← Q(S,A) + α [target − Q(S,A)]</source>
      <translation>Q(S,A) ← Q(S,A) + α [目标 − Q(S,A)]</translation>
    </message>
    <message>
      <source>Q(S′,A), with the action just taken</source>
      <translation>用了 Q(S′,A)，即刚执行过的动作</translation>
    </message>
    <message>
      <source>Q, V or a policy, as .npy, .npz, .json or .csv. It is held against the exact answer.</source>
      <translation>Q、V 或策略，格式为 .npy、.npz、.json 或 .csv。将与精确解对照。</translation>
    </message>
    <message>
      <source>Q-learning</source>
      <translation>Q 学习</translation>
    </message>
    <message>
      <source>Q-learning that also replays remembered steps after each real one.</source>
      <translation>在 Q 学习的每个真实步之后，再重放记忆中的若干步。</translation>
    </message>
    <message>
      <source>Q-learning with traces, which are cut wherever the agent explores.</source>
      <translation>带资格迹的 Q 学习；智能体一探索，迹就被切断。</translation>
    </message>
    <message>
      <source>Q-learning would use the best action, {action}, for a target of {target}.</source>
      <translation>换成 Q 学习，会用最好的动作 {action}，目标为 {target}。</translation>
    </message>
    <message>
      <source>Q-learning's target uses the highest Q(S′,·), whatever it does next.</source>
      <translation>Q 学习的目标使用最高的 Q(S′,·)，无论它接下来做什么。</translation>
    </message>
    <message>
      <source>Q-learning's target would be the same, since A′ is greedy.</source>
      <translation>A′ 是贪心动作，所以 Q 学习的目标与此相同。</translation>
    </message>
    <message>
      <source>Q-table</source>
      <translation>Q 表</translation>
    </message>
    <message>
      <source>Questions</source>
      <translation>题数</translation>
    </message>
    <message>
      <source>Q₁(S,A) ← Q₁(S,A) + α [target − Q₁(S,A)]</source>
      <translation>Q₁(S,A) ← Q₁(S,A) + α [目标 − Q₁(S,A)]</translation>
    </message>
    <message>
      <source>R must be [state, action], {wanted}, or like P, but its shape is {shape}</source>
      <translation>R 须为 [状态, 动作]，即 {wanted}，或与 P 相同，但它的形状是 {shape}</translation>
    </message>
    <message>
      <source>REINFORCEjs gridworld</source>
      <translation>REINFORCEjs 网格世界</translation>
    </message>
    <message>
      <source>RMS error</source>
      <translation>均方根误差</translation>
    </message>
    <message>
      <source>Random walk</source>
      <translation>随机游走</translation>
    </message>
    <message>
      <source>Random walk, 19 states</source>
      <translation>随机游走（19 个状态）</translation>
    </message>
    <message>
      <source>Random world</source>
      <translation>随机世界</translation>
    </message>
    <message>
      <source>Random world {seed}</source>
      <translation>随机世界 {seed}</translation>
    </message>
    <message>
      <source>Read as a MovingAI map.</source>
      <translation>已按 MovingAI 地图读取。</translation>
    </message>
    <message>
      <source>Read how to use gridlab</source>
      <translation>阅读 gridlab 的使用方法</translation>
    </message>
    <message>
      <source>Read the file again, after you have changed your code</source>
      <translation>修改代码之后，重新读取文件</translation>
    </message>
    <message>
      <source>Read {n:,} steps. Step or play to learn from them.</source>
      <translation>已读入 {n:,} 步。单步或播放即可从中学习。</translation>
    </message>
    <message>
      <source>Reading…</source>
      <translation>正在读取…</translation>
    </message>
    <message>
      <source>Rectangle</source>
      <translation>矩形</translation>
    </message>
    <message>
      <source>Remember the step; queue it if |target − Q(S,A)| &gt; θ</source>
      <translation>记住这一步；若 |目标 − Q(S,A)| &gt; θ 则入队</translation>
    </message>
    <message>
      <source>Remembered steps that planning then replays: {count}.</source>
      <translation>随后，规划重放了记忆中的 {count} 步。</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Remove a tile</source>
      <translation>移除地块</translation>
    </message>
    <message>
      <source>Remove agent B</source>
      <translation>移除智能体 B</translation>
    </message>
    <message>
      <source>Remove the selected agent</source>
      <translation>移除所选的智能体</translation>
    </message>
    <message>
      <source>Remove the selected rows</source>
      <translation>删除所选的行</translation>
    </message>
    <message>
      <source>Remove this change</source>
      <translation>删除这个变化</translation>
    </message>
    <message>
      <source>Remove transitions</source>
      <translation>删除转移</translation>
    </message>
    <message>
      <source>Rename</source>
      <translation>重命名</translation>
    </message>
    <message>
      <source>Replace</source>
      <translation>替换</translation>
    </message>
    <message>
      <source>Replay, planning and traces do so. gridlab cannot check those.</source>
      <translation>经验回放、规划和资格迹会这样做。gridlab 无法检查它们。</translation>
    </message>
    <message>
      <source>Replaying</source>
      <translation>正在重放</translation>
    </message>
    <message>
      <source>Replays first the remembered steps whose values are most out of date.</source>
      <translation>优先重放记忆中价值最过时的那些步。</translation>
    </message>
    <message>
      <source>Reset the panels' si&amp;zes</source>
      <translation>重置面板大小(&amp;Z)</translation>
    </message>
    <message>
      <source>Reset zoom</source>
      <translation>重置缩放</translation>
    </message>
    <message>
      <source>Resize</source>
      <translation>调整大小</translation>
    </message>
    <message>
      <source>Restore</source>
      <translation>恢复</translation>
    </message>
    <message>
      <source>Restore defaults</source>
      <translation>恢复默认</translation>
    </message>
    <message>
      <source>Restore the unsaved changes to {name}?</source>
      <translation>要恢复对 {name} 未保存的修改吗？</translation>
    </message>
    <message>
      <source>Return</source>
      <translation>回报</translation>
    </message>
    <message>
      <source>Return along the route</source>
      <translation>沿途回报</translation>
    </message>
    <message>
      <source>Return per episode</source>
      <translation>每回合的回报</translation>
    </message>
    <message>
      <source>Return within {steps:,} steps</source>
      <translation>{steps:,} 步内的回报</translation>
    </message>
    <message>
      <source>Reward</source>
      <translation>奖励</translation>
    </message>
    <message>
      <source>Reward noise</source>
      <translation>奖励噪声</translation>
    </message>
    <message>
      <source>Reward per step</source>
      <translation>每步平均奖励</translation>
    </message>
    <message>
      <source>Rewards</source>
      <translation>奖励之和</translation>
    </message>
    <message>
      <source>Rewards, in order</source>
      <translation>奖励（按顺序）</translation>
    </message>
    <message>
      <source>Rewards, wind, moves</source>
      <translation>奖励、风与移动</translation>
    </message>
    <message>
      <source>Right</source>
      <translation>正确</translation>
    </message>
    <message>
      <source>Right.</source>
      <translation>正确。</translation>
    </message>
    <message>
      <source>Route</source>
      <translation>路线</translation>
    </message>
    <message>
      <source>Row {row}</source>
      <translation>第 {row} 行</translation>
    </message>
    <message>
      <source>Row {row} (line {line}): {cause}</source>
      <translation>数据第 {row} 行（文件第 {line} 行）：{cause}</translation>
    </message>
    <message>
      <source>Row {row} (state {state}, action {action}): {cause}</source>
      <translation>第 {row} 行（状态 {state}，动作 {action}）：{cause}</translation>
    </message>
    <message>
      <source>Row {row} has a state or an action that the world lacks</source>
      <translation>第 {row} 行含有这个世界中不存在的状态或动作</translation>
    </message>
    <message>
      <source>Row {row} is impossible in this world: {why}</source>
      <translation>第 {row} 行在这个世界中不可能发生：{why}</translation>
    </message>
    <message>
      <source>Row {row} must be [state, action, next state, probability, reward], not {value}</source>
      <translation>第 {row} 行须为 [状态, 动作, 下一状态, 概率, 奖励]，而不是 {value}</translation>
    </message>
    <message>
      <source>Rows</source>
      <translation>行数</translation>
    </message>
    <message>
      <source>Rows count from 0 at the top</source>
      <translation>行从最上面的 0 数起</translation>
    </message>
    <message>
      <source>Run</source>
      <translation>运行</translation>
    </message>
    <message>
      <source>Run a second agent beside the first, to see how they differ</source>
      <translation>并排运行第二个智能体，看看两者有何不同</translation>
    </message>
    <message>
      <source>Run again</source>
      <translation>再次运行</translation>
    </message>
    <message>
      <source>Run again from the start as it is now, {n} of {seeds} seeds learn it.</source>
      <translation>按现在的样子从头再运行，{seeds} 个种子中有 {n} 个能学会。</translation>
    </message>
    <message>
      <source>Run every agent on every seed</source>
      <translation>让每个智能体在每个种子上运行</translation>
    </message>
    <message>
      <source>Run it</source>
      <translation>运行</translation>
    </message>
    <message>
      <source>Run more episodes, with some exploring, and round nothing. Then check again.</source>
      <translation>请多运行一些回合，保留一定的探索，不要舍入，然后再检查。</translation>
    </message>
    <message>
      <source>Run my script a&amp;gain</source>
      <translation>再次运行我的脚本(&amp;G)</translation>
    </message>
    <message>
      <source>Run the comparison</source>
      <translation>运行比较</translation>
    </message>
    <message>
      <source>Run the watched script again, as it is now saved</source>
      <translation>按当前保存的内容再次运行正在观察的脚本</translation>
    </message>
    <message>
      <source>Run unt&amp;il</source>
      <translation>运行直到(&amp;I)</translation>
    </message>
    <message>
      <source>Run until Sarsa forms a target that Q-learning would have formed differently</source>
      <translation>运行到 Sarsa 的目标与 Q 学习会得出的目标不同</translation>
    </message>
    <message>
      <source>Run until a target is far from the value that it updates</source>
      <translation>运行到某个目标与它所更新的价值相差很大</translation>
    </message>
    <message>
      <source>Run until the agent comes to the selected state</source>
      <translation>运行到智能体到达所选状态</translation>
    </message>
    <message>
      <source>Run until the agent falls</source>
      <translation>运行到智能体坠落</translation>
    </message>
    <message>
      <source>Run until the agent reaches a goal</source>
      <translation>运行到智能体到达终点</translation>
    </message>
    <message>
      <source>Run until the agent takes an action that is not greedy</source>
      <translation>运行到智能体采取非贪心动作</translation>
    </message>
    <message>
      <source>Run until the best action of the selected state changes</source>
      <translation>运行到所选状态的最佳动作改变</translation>
    </message>
    <message>
      <source>Run until the greedy policy is a best one, by the exact answer</source>
      <translation>运行到贪心策略达到最优，以精确解为准</translation>
    </message>
    <message>
      <source>Run your own script or notebook, and step through what it did</source>
      <translation>运行你自己的脚本或笔记本，并逐步查看它做了什么</translation>
    </message>
    <message>
      <source>Run {name} and watch it?</source>
      <translation>要运行并观察 {name} 吗？</translation>
    </message>
    <message>
      <source>Run {name}?</source>
      <translation>要运行 {name} 吗？</translation>
    </message>
    <message>
      <source>Running: episode {n:,}.</source>
      <translation>正在运行：第 {n:,} 回合。</translation>
    </message>
    <message>
      <source>Running: update {n:,}.</source>
      <translation>正在运行：第 {n:,} 次更新。</translation>
    </message>
    <message>
      <source>Running…</source>
      <translation>正在运行…</translation>
    </message>
    <message>
      <source>Runs</source>
      <translation>运行次数</translation>
    </message>
    <message>
      <source>Runs are ranked by what they earn, or for prediction by error</source>
      <translation>各次运行按所得奖励排序；预测方法则按误差排序</translation>
    </message>
    <message>
      <source>Runs left out because their values diverged: {count:,}. The first is {agent}, at seed {seed}. Lower α or λ.</source>
      <translation>有 {count:,} 次运行因价值发散而未计入，第一次是 {agent}，种子 {seed}。请调低 α 或 λ。</translation>
    </message>
    <message>
      <source>Russell &amp; Norvig 4x3</source>
      <translation>Russell &amp; Norvig 4x3</translation>
    </message>
    <message>
      <source>S moves on too early</source>
      <translation>S 前移得太早</translation>
    </message>
    <message>
      <source>S never moves on</source>
      <translation>S 从未前移</translation>
    </message>
    <message>
      <source>SVG drawing (*.svg)</source>
      <translation>SVG 矢量图 (*.svg)</translation>
    </message>
    <message>
      <source>Same steps</source>
      <translation>相同的步</translation>
    </message>
    <message>
      <source>Sarsa</source>
      <translation>Sarsa</translation>
    </message>
    <message>
      <source>Sarsa chooses A′ once, uses it in the update, and then takes that same action.</source>
      <translation>Sarsa 只选一次 A′，用它来更新，然后执行的正是这个动作。</translation>
    </message>
    <message>
      <source>Sarsa whose every error also updates the steps that led up to it.</source>
      <translation>带资格迹的 Sarsa：每个误差也更新此前的各步。</translation>
    </message>
    <message>
      <source>Sarsa without the luck of A′: it averages over all the next actions.</source>
      <translation>去掉 A′ 随机性的 Sarsa：对所有下一动作取期望。</translation>
    </message>
    <message>
      <source>Sarsa's next action is a random step toward a fall.</source>
      <translation>Sarsa 的下一个动作是随机的，会导致掉落。</translation>
    </message>
    <message>
      <source>Sarsa's target uses Q(S′,A′), for the action that it takes next.</source>
      <translation>Sarsa 的目标使用 Q(S′,A′)，其中 A′ 是它接下来执行的动作。</translation>
    </message>
    <message>
      <source>Sarsa's target uses the action really chosen, {chosen}, and is {a}. Q-learning's would use the best, {best}, and be {b}. So Sarsa's values count what exploring costs, and Q-learning's do not.</source>
      <translation>Sarsa 的目标用实际选中的动作 {chosen}，等于 {a}。Q 学习会用最好的动作 {best}，得到 {b}。所以 Sarsa 的价值算上了探索的代价，而 Q 学习没有。</translation>
    </message>
    <message>
      <source>Sarsa's target would be the same, whichever A′ it drew.</source>
      <translation>换成 Sarsa，无论抽到哪个 A′，目标都与此相同。</translation>
    </message>
    <message>
      <source>Sarsa's target would depend on the A′ that it drew: {targets}.</source>
      <translation>换成 Sarsa，目标取决于抽到的 A′：{targets}。</translation>
    </message>
    <message>
      <source>Sarsa(λ)</source>
      <translation>Sarsa(λ)</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Save &amp;as…</source>
      <translation>另存为(&amp;A)…</translation>
    </message>
    <message>
      <source>Save an exercise on this method's updates, and its worked key, as PDF</source>
      <translation>把这种方法的更新练习及详细答案保存为 PDF</translation>
    </message>
    <message>
      <source>Save as…</source>
      <translation>另存为…</translation>
    </message>
    <message>
      <source>Save each episode's return and length as CSV</source>
      <translation>把每个回合的回报和步数保存为 CSV</translation>
    </message>
    <message>
      <source>Save every step so far as CSV</source>
      <translation>把至今的每一步保存为 CSV</translation>
    </message>
    <message>
      <source>Save r&amp;un…</source>
      <translation>保存运行(&amp;U)…</translation>
    </message>
    <message>
      <source>Save run…</source>
      <translation>保存运行…</translation>
    </message>
    <message>
      <source>Save the agents' maps as a PDF, PNG or SVG picture</source>
      <translation>把各智能体的地图保存为 PDF、PNG 或 SVG 图片</translation>
    </message>
    <message>
      <source>Save the changes to {name}?</source>
      <translation>要保存对 {name} 的修改吗？</translation>
    </message>
    <message>
      <source>Save the key</source>
      <translation>保存答案</translation>
    </message>
    <message>
      <source>Save the learning so far as an animation</source>
      <translation>把至今的学习过程保存为动画</translation>
    </message>
    <message>
      <source>Save the map as PDF, PNG or SVG</source>
      <translation>将地图保存为 PDF、PNG 或 SVG</translation>
    </message>
    <message>
      <source>Save the marks</source>
      <translation>保存成绩</translation>
    </message>
    <message>
      <source>Save the marks…</source>
      <translation>保存成绩…</translation>
    </message>
    <message>
      <source>Save the means and their intervals as CSV</source>
      <translation>把均值及其置信区间保存为 CSV</translation>
    </message>
    <message>
      <source>Save the plot as PDF, PNG or SVG</source>
      <translation>将曲线图保存为 PDF、PNG 或 SVG</translation>
    </message>
    <message>
      <source>Save the plot as a PDF, PNG or SVG picture</source>
      <translation>把曲线图保存为 PDF、PNG 或 SVG 图片</translation>
    </message>
    <message>
      <source>Save the plot, the maps or the numbers</source>
      <translation>保存曲线、地图或数据</translation>
    </message>
    <message>
      <source>Save the run too…</source>
      <translation>同时保存运行…</translation>
    </message>
    <message>
      <source>Save the table as CSV or .npy</source>
      <translation>把价值表保存为 CSV 或 .npy</translation>
    </message>
    <message>
      <source>Save the trained run first?</source>
      <translation>要先保存训练好的运行吗？</translation>
    </message>
    <message>
      <source>Save the trained run with its whole past, to go on with later</source>
      <translation>保存训练过的运行及其全部历史，以便日后继续</translation>
    </message>
    <message>
      <source>Save the world</source>
      <translation>保存世界</translation>
    </message>
    <message>
      <source>Save the world and its agents</source>
      <translation>保存世界及其智能体</translation>
    </message>
    <message>
      <source>Save this episode's steps as an animation</source>
      <translation>把本回合的各步保存为动画</translation>
    </message>
    <message>
      <source>Save under another name</source>
      <translation>用另一个名字保存</translation>
    </message>
    <message>
      <source>Saved run (*.gridrun)</source>
      <translation>保存的运行 (*.gridrun)</translation>
    </message>
    <message>
      <source>Saved {name}</source>
      <translation>已保存 {name}</translation>
    </message>
    <message>
      <source>Saved {name}. What the agent has learned is not in that file.</source>
      <translation>已保存 {name}。智能体学到的内容不在该文件中。</translation>
    </message>
    <message>
      <source>Save…</source>
      <translation>保存…</translation>
    </message>
    <message>
      <source>Saving…</source>
      <translation>正在保存…</translation>
    </message>
    <message>
      <source>Say what each means, as in --symbols "{example}". The meanings are {meanings}, or a number for an exit that pays it.</source>
      <translation>请说明每个符号的含义，例如 --symbols "{example}"。含义可以是 {meanings}，或一个数，表示给出该奖励的出口。</translation>
    </message>
    <message>
      <source>Score</source>
      <translation>得分</translation>
    </message>
    <message>
      <source>Score at the first try: {right} of {asked}.</source>
      <translation>一次答对：{asked} 题中的 {right} 题。</translation>
    </message>
    <message>
      <source>Score: {score}.</source>
      <translation>得分：{score}。</translation>
    </message>
    <message>
      <source>Scripts and notebooks</source>
      <translation>脚本和笔记本</translation>
    </message>
    <message>
      <source>Scripts in this folder: {count:,}. Run them?</source>
      <translation>此文件夹中有 {count:,} 个脚本。要运行吗？</translation>
    </message>
    <message>
      <source>Searching (Pause cancels)</source>
      <translation>正在搜索（暂停即取消）</translation>
    </message>
    <message>
      <source>Second agent</source>
      <translation>第二个智能体</translation>
    </message>
    <message>
      <source>See more of the map</source>
      <translation>缩小地图</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>种子</translation>
    </message>
    <message>
      <source>Select a cell, or move a start or goal by dragging or with Enter</source>
      <translation>选择格子；拖动或按 Enter 可移动起点或终点</translation>
    </message>
    <message>
      <source>Select the cell's next action</source>
      <translation>选择该格的下一个动作</translation>
    </message>
    <message>
      <source>Selected entry</source>
      <translation>所选的表项</translation>
    </message>
    <message>
      <source>Selection</source>
      <translation>所选项</translation>
    </message>
    <message>
      <source>Separate them with commas or spaces: 0.1, 0.2</source>
      <translation>用逗号或空格分隔：0.1, 0.2</translation>
    </message>
    <message>
      <source>Setting the questions…</source>
      <translation>正在出题…</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>设置</translation>
    </message>
    <message>
      <source>Settings of {letter}</source>
      <translation>{letter} 的设置</translation>
    </message>
    <message>
      <source>Share of episodes that begin with an action</source>
      <translation>以某个动作开始的回合所占比例</translation>
    </message>
    <message>
      <source>Share of episodes that begin with {action}</source>
      <translation>以 {action} 开始的回合所占比例</translation>
    </message>
    <message>
      <source>Shift+arrow</source>
      <translation>Shift+方向键</translation>
    </message>
    <message>
      <source>Shift-click</source>
      <translation>Shift+单击</translation>
    </message>
    <message>
      <source>Show</source>
      <translation>显示</translation>
    </message>
    <message>
      <source>Show A's values minus B's</source>
      <translation>显示 A 的价值减去 B 的价值</translation>
    </message>
    <message>
      <source>Show G at each step of the episode, for any γ</source>
      <translation>对任意 γ，显示回合中每一步的 G</translation>
    </message>
    <message>
      <source>Show Q, a value for each action</source>
      <translation>显示 Q，每个动作一个价值</translation>
    </message>
    <message>
      <source>Show a column for the standard deviation of a normal reward</source>
      <translation>显示正态奖励的标准差一列</translation>
    </message>
    <message>
      <source>Show agent {letter}'s table</source>
      <translation>显示智能体 {letter} 的表</translation>
    </message>
    <message>
      <source>Show how often the agent acted in each state</source>
      <translation>显示智能体在每个状态行动的次数</translation>
    </message>
    <message>
      <source>Show learned minus exact</source>
      <translation>显示学到的值减去精确解</translation>
    </message>
    <message>
      <source>Show me</source>
      <translation>看答案</translation>
    </message>
    <message>
      <source>Show my script's run</source>
      <translation>显示我的脚本的运行</translation>
    </message>
    <message>
      <source>Show one value for each state</source>
      <translation>每个状态显示一个价值</translation>
    </message>
    <message>
      <source>Show or hide this section</source>
      <translation>展开或收起这一部分</translation>
    </message>
    <message>
      <source>Show the answer</source>
      <translation>显示答案</translation>
    </message>
    <message>
      <source>Show the exact answer, computed from the model</source>
      <translation>显示由模型算出的精确解</translation>
    </message>
    <message>
      <source>Show the method's pseudo-code, with the current line lit</source>
      <translation>显示此方法的伪代码，并高亮当前行</translation>
    </message>
    <message>
      <source>Show the panel of settings</source>
      <translation>显示设置面板</translation>
    </message>
    <message>
      <source>Show the policy as large arrows, with its route</source>
      <translation>用大箭头显示策略及其路线</translation>
    </message>
    <message>
      <source>Show the settings and the table of agent {letter}</source>
      <translation>显示智能体 {letter} 的设置和表</translation>
    </message>
    <message>
      <source>Show the table of Q or V</source>
      <translation>显示 Q 表或 V 表</translation>
    </message>
    <message>
      <source>Show the table of states, actions, probabilities and rewards</source>
      <translation>显示状态、动作、概率和奖励的表格</translation>
    </message>
    <message>
      <source>Show the update and the plot. Without them the map is larger</source>
      <translation>显示更新和曲线。隐藏后地图更大</translation>
    </message>
    <message>
      <source>Show the version</source>
      <translation>显示版本</translation>
    </message>
    <message>
      <source>Show the whole map</source>
      <translation>显示整张地图</translation>
    </message>
    <message>
      <source>Show the whole plot again</source>
      <translation>重新显示整幅曲线图</translation>
    </message>
    <message>
      <source>Show this file's lesson</source>
      <translation>显示此文件的课程</translation>
    </message>
    <message>
      <source>Show what the agent has learned</source>
      <translation>显示智能体学到的值</translation>
    </message>
    <message>
      <source>Show what the update sampled, and what it bootstrapped</source>
      <translation>显示这次更新采样了什么、自举了什么</translation>
    </message>
    <message>
      <source>Size (inches)</source>
      <translation>尺寸（英寸）</translation>
    </message>
    <message>
      <source>Slip</source>
      <translation>打滑</translation>
    </message>
    <message>
      <source>Slippery cliff</source>
      <translation>打滑的悬崖</translation>
    </message>
    <message>
      <source>Slippery corridor</source>
      <translation>打滑的走廊</translation>
    </message>
    <message>
      <source>Slow for a few seconds, while this method is compiled</source>
      <translation>正在编译此方法，几秒内会较慢</translation>
    </message>
    <message>
      <source>Small cliff</source>
      <translation>小悬崖</translation>
    </message>
    <message>
      <source>Solid: sampled. Blue: bootstrapped.</source>
      <translation>实线：采样。蓝色：自举。</translation>
    </message>
    <message>
      <source>Solving…</source>
      <translation>正在求解…</translation>
    </message>
    <message>
      <source>Sooner or later</source>
      <translation>早与晚</translation>
    </message>
    <message>
      <source>Start</source>
      <translation>起点</translation>
    </message>
    <message>
      <source>Start a new world</source>
      <translation>新建一个世界</translation>
    </message>
    <message>
      <source>Start in any cell, with any action</source>
      <translation>从任意格子、以任意动作出发</translation>
    </message>
    <message>
      <source>Start value</source>
      <translation>起点价值</translation>
    </message>
    <message>
      <source>Starts anywhere with any action, and is greedy from there.</source>
      <translation>从任意状态、任意动作出发，此后一直贪心。</translation>
    </message>
    <message>
      <source>State</source>
      <translation>状态</translation>
    </message>
    <message>
      <source>State in focus</source>
      <translation>关注的状态</translation>
    </message>
    <message>
      <source>State values</source>
      <translation>状态价值</translation>
    </message>
    <message>
      <source>State {state} has no action {action}</source>
      <translation>状态 {state} 没有动作 {action}</translation>
    </message>
    <message>
      <source>State {state} is never backed up.</source>
      <translation>状态 {state} 从未被回溯。</translation>
    </message>
    <message>
      <source>State {state} must have {count} numbers, one for each action, not {value}</source>
      <translation>状态 {state} 必须有 {count} 个数，每个动作一个，而不是 {value}</translation>
    </message>
    <message>
      <source>State {state}, action {action}: {cause}</source>
      <translation>状态 {state}，动作 {action}：{cause}</translation>
    </message>
    <message>
      <source>States times actions pass the limit of {limit:,}</source>
      <translation>状态数乘以动作数超过了 {limit:,} 的上限</translation>
    </message>
    <message>
      <source>Step &amp;back</source>
      <translation>后退一步(&amp;B)</translation>
    </message>
    <message>
      <source>Step &amp;log…</source>
      <translation>单步日志(&amp;L)…</translation>
    </message>
    <message>
      <source>Step and Back go by parts: choose, act, form the target, update</source>
      <translation>单步和后退按阶段进行：选择、行动、计算目标、更新</translation>
    </message>
    <message>
      <source>Step function</source>
      <translation>步函数</translation>
    </message>
    <message>
      <source>Step limit</source>
      <translation>步数上限</translation>
    </message>
    <message>
      <source>Step logs</source>
      <translation>单步日志</translation>
    </message>
    <message>
      <source>Step logs, tables and scripts</source>
      <translation>单步日志、价值表和脚本</translation>
    </message>
    <message>
      <source>Step reward</source>
      <translation>每步奖励</translation>
    </message>
    <message>
      <source>Step size</source>
      <translation>步长</translation>
    </message>
    <message>
      <source>Step {row}</source>
      <translation>第 {row} 步</translation>
    </message>
    <message>
      <source>Step {t:,}</source>
      <translation>第 {t:,} 步</translation>
    </message>
    <message>
      <source>Step {t:,} cannot happen in {world}: action {action} led from {state} to {reached}, and paid {reward}.</source>
      <translation>第 {t:,} 步在“{world}”中不可能发生：动作 {action} 从 {state} 到了 {reached}，奖励为 {reward}。</translation>
    </message>
    <message>
      <source>Step {t:,} was taken when the episode had already ended. Leave the loop over steps once the environment says so, and call reset.</source>
      <translation>第 {t:,} 步是在回合已经结束后走的。环境表示结束时，请退出步循环并调用 reset。</translation>
    </message>
    <message>
      <source>Step ▶</source>
      <translation>单步 ▶</translation>
    </message>
    <message>
      <source>Steps</source>
      <translation>步数</translation>
    </message>
    <message>
      <source>Steps a second while playing</source>
      <translation>播放时每秒的步数</translation>
    </message>
    <message>
      <source>Steps ahead</source>
      <translation>前瞻步数</translation>
    </message>
    <message>
      <source>Steps per episode</source>
      <translation>每回合的步数</translation>
    </message>
    <message>
      <source>Steps so far</source>
      <translation>累计步数</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>Stop if π did not change; else evaluate again</source>
      <translation>若 π 没有变化则停止，否则再次评估</translation>
    </message>
    <message>
      <source>Stop my script</source>
      <translation>停止我的脚本</translation>
    </message>
    <message>
      <source>Stop the script, and check what it has done so far</source>
      <translation>停止脚本，并检查它到目前为止做了什么</translation>
    </message>
    <message>
      <source>Stop trying changes</source>
      <translation>停止尝试改动</translation>
    </message>
    <message>
      <source>Stop where target and value differ (|δ|) by more than</source>
      <translation>目标与价值之差 |δ| 超过此值时停止</translation>
    </message>
    <message>
      <source>Stop, and keep the runs that have finished</source>
      <translation>停止，并保留已完成的运行</translation>
    </message>
    <message>
      <source>Stopped after {done:,} of {total:,} runs</source>
      <translation>已停止，完成 {done:,} / {total:,} 次</translation>
    </message>
    <message>
      <source>Stopped at a fall.</source>
      <translation>已停在坠落处。</translation>
    </message>
    <message>
      <source>Stopped at a large error.</source>
      <translation>已停在较大的误差处。</translation>
    </message>
    <message>
      <source>Stopped at a visit to the selected state.</source>
      <translation>已在到达所选状态时停下。</translation>
    </message>
    <message>
      <source>Stopped at an exploring action.</source>
      <translation>已停在探索动作处。</translation>
    </message>
    <message>
      <source>Stopped at the goal.</source>
      <translation>已停在终点。</translation>
    </message>
    <message>
      <source>Stopped.</source>
      <translation>已停止。</translation>
    </message>
    <message>
      <source>Summary</source>
      <translation>汇总</translation>
    </message>
    <message>
      <source>Sutton &amp; Barto, Section {section}</source>
      <translation>Sutton &amp; Barto，第 {section} 节</translation>
    </message>
    <message>
      <source>Sweep</source>
      <translation>遍历</translation>
    </message>
    <message>
      <source>Sweep over</source>
      <translation>扫描参数</translation>
    </message>
    <message>
      <source>Sweep over the states s, until the values settle:</source>
      <translation>遍历各个状态 s，直到价值稳定：</translation>
    </message>
    <message>
      <source>Sweep until no value changes by more than 0.0001, or check the script.</source>
      <translation>请遍历到所有价值的变化都不超过 0.0001，或者检查脚本。</translation>
    </message>
    <message>
      <source>Sweep {n:,}, backup {step:,}</source>
      <translation>第 {n:,} 轮，第 {step:,} 次回溯</translation>
    </message>
    <message>
      <source>Sweeps</source>
      <translation>遍历轮数</translation>
    </message>
    <message>
      <source>Sweeps cannot find the true values there.</source>
      <translation>扫描无法求出这些格子的真实价值。</translation>
    </message>
    <message>
      <source>Sweeps stop once no value changes by this much. Unless it is set, they go on until only rounding is left. Higher stops sooner, perhaps at a worse policy.</source>
      <translation>所有价值的变化都小于它时，遍历停止。不设置则一直遍历到只剩舍入误差。越大停得越早，策略可能更差。</translation>
    </message>
    <message>
      <source>Sweeps: {n:,}.</source>
      <translation>共遍历 {n:,} 轮。</translation>
    </message>
    <message>
      <source>Symbols of this map</source>
      <translation>这张地图的符号</translation>
    </message>
    <message>
      <source>Symbols: {meanings}.</source>
      <translation>符号：{meanings}。</translation>
    </message>
    <message>
      <source>T&amp;heme</source>
      <translation>主题(&amp;H)</translation>
    </message>
    <message>
      <source>TD error δ</source>
      <translation>TD 误差 δ</translation>
    </message>
    <message>
      <source>TD(0) has n = 1. For another n, use td.</source>
      <translation>TD(0) 的 n = 1。要用别的 n，请用 td。</translation>
    </message>
    <message>
      <source>TD(λ)</source>
      <translation>TD(λ)</translation>
    </message>
    <message>
      <source>Table</source>
      <translation>表</translation>
    </message>
    <message>
      <source>Table of V</source>
      <translation>V 表</translation>
    </message>
    <message>
      <source>Table of values</source>
      <translation>价值表</translation>
    </message>
    <message>
      <source>Tables</source>
      <translation>表格</translation>
    </message>
    <message>
      <source>Take A; keep S, A and R</source>
      <translation>执行 A；记下 S、A 和 R</translation>
    </message>
    <message>
      <source>Take A; see R and S′</source>
      <translation>执行 A；观察 R 和 S′</translation>
    </message>
    <message>
      <source>Take down a fence</source>
      <translation>拆除栅栏</translation>
    </message>
    <message>
      <source>Take one step</source>
      <translation>走一步</translation>
    </message>
    <message>
      <source>Target</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>Target G</source>
      <translation>目标 G</translation>
    </message>
    <message>
      <source>Taxi</source>
      <translation>出租车</translation>
    </message>
    <message>
      <source>Temperature</source>
      <translation>温度</translation>
    </message>
    <message>
      <source>Text size</source>
      <translation>字号</translation>
    </message>
    <message>
      <source>That does not happen by the end of episode {n:,}.</source>
      <translation>直到第 {n:,} 回合结束，这都不会发生。</translation>
    </message>
    <message>
      <source>That ends the episode, but the row does not say terminated.</source>
      <translation>回合到此结束，但这一行没有标为 terminated。</translation>
    </message>
    <message>
      <source>That has not happened before.</source>
      <translation>此前没有发生过。</translation>
    </message>
    <message>
      <source>That is already the new value. The target comes first.</source>
      <translation>那已经是新价值了。请先算目标。</translation>
    </message>
    <message>
      <source>That is right if a new training begins there, with its visits at 0.</source>
      <translation>如果从那里开始新一次训练，且访问次数清零，这就是对的。</translation>
    </message>
    <message>
      <source>That is right if it has no choice there. gridlab cannot check the rest.</source>
      <translation>如果它在那里别无选择，那就是对的。gridlab 无法检查其余部分。</translation>
    </message>
    <message>
      <source>That is right if those are tests. In a test, take only greedy actions.</source>
      <translation>如果那些是测试，就是正确的。测试时请只选贪心动作。</translation>
    </message>
    <message>
      <source>That is right if your ε decays to 0. If it does not, look for max in the target.</source>
      <translation>如果你的 ε 衰减到 0，这是对的；否则请看看目标里是否用了 max。</translation>
    </message>
    <message>
      <source>That is the change. It is still to be added to the old value.</source>
      <translation>这是变化量，还要加到旧值上。</translation>
    </message>
    <message>
      <source>That is the error: the target − the old value.</source>
      <translation>那是误差：目标 − 旧价值。</translation>
    </message>
    <message>
      <source>That is the old value.</source>
      <translation>那是旧价值。</translation>
    </message>
    <message>
      <source>That may be chance. Run more episodes.</source>
      <translation>这也可能是巧合。请多运行一些回合。</translation>
    </message>
    <message>
      <source>That was too late to learn from: it has taken no step since.</source>
      <translation>那时已来不及学习：此后它一步也没有走。</translation>
    </message>
    <message>
      <source>That works for gridlab's own runs, not for a script's.</source>
      <translation>这只适用于 gridlab 自己的运行，不适用于脚本的运行。</translation>
    </message>
    <message>
      <source>The &amp;goal</source>
      <translation>到达终点(&amp;G)</translation>
    </message>
    <message>
      <source>The action must be 0 to {last}, not {value}</source>
      <translation>动作必须是 0 到 {last}，而不是 {value}</translation>
    </message>
    <message>
      <source>The action order that fits best is {order}.</source>
      <translation>最吻合的动作顺序是：{order}。</translation>
    </message>
    <message>
      <source>The actions that the agent has</source>
      <translation>智能体可用的动作</translation>
    </message>
    <message>
      <source>The actions that the agent has: 4, 5, 8, 9 or 2.</source>
      <translation>智能体的动作数：4、5、8、9 或 2。</translation>
    </message>
    <message>
      <source>The agent chose each action at random, with equal chances. Work each episode from its last step back. C is the entry's sum of weights before the update.</source>
      <translation>智能体以相同的概率随机选择每个动作。请从每个回合的最后一步往回算。C 是该项在更新前的权重之和。</translation>
    </message>
    <message>
      <source>The agent stays here</source>
      <translation>智能体留在这里</translation>
    </message>
    <message>
      <source>The arrow keys select a cell, and N selects the cell's next action.</source>
      <translation>方向键选择格子，N 键选择该格的下一个动作。</translation>
    </message>
    <message>
      <source>The backups fit no rule that gridlab can check.</source>
      <translation>这些回溯不符合 gridlab 能检查的任何规则。</translation>
    </message>
    <message>
      <source>The bear</source>
      <translation>熊</translation>
    </message>
    <message>
      <source>The bonus for long-untried actions stays in its values. At {cell} that adds {excess}, where the best action leads by only {gap}.</source>
      <translation>给久未尝试的动作的额外奖励留在了价值里。在 {cell}，它多出了 {excess}，而最优动作只领先 {gap}。</translation>
    </message>
    <message>
      <source>The book's box averages the returns: set alpha=1/n.</source>
      <translation>书中的算法对回报取平均：请设 alpha=1/n。</translation>
    </message>
    <message>
      <source>The book's box updates in place: set order=in-place.</source>
      <translation>书中的算法是就地更新的：请把顺序设为“就地”。</translation>
    </message>
    <message>
      <source>The chance that a move turns 90 degrees, half to each side. CS188 calls it noise.</source>
      <translation>移动偏转 90 度的概率，两侧各占一半。CS188 称之为 noise。</translation>
    </message>
    <message>
      <source>The chances add up to {sum}, not 1</source>
      <translation>概率之和是 {sum}，而不是 1</translation>
    </message>
    <message>
      <source>The change {when}: {cause}</source>
      <translation>{when}的变化：{cause}</translation>
    </message>
    <message>
      <source>The choice of actions is in doubt.</source>
      <translation>动作的选择存疑。</translation>
    </message>
    <message>
      <source>The choice of actions is wrong: {cause}.</source>
      <translation>动作的选择有误：{cause}。</translation>
    </message>
    <message>
      <source>The clipboard holds no text</source>
      <translation>剪贴板中没有文本</translation>
    </message>
    <message>
      <source>The columns add up to 1, and the rows do not: state and next state seem to be swapped, so transpose the matrix.</source>
      <translation>各列之和为 1，各行却不是：状态和下一状态似乎写反了，请转置矩阵。</translation>
    </message>
    <message>
      <source>The comparison failed: {cause}</source>
      <translation>比较失败：{cause}</translation>
    </message>
    <message>
      <source>The discount of the returns shown. Learning keeps its own.</source>
      <translation>所显示回报的折扣因子，不影响学习。</translation>
    </message>
    <message>
      <source>The entry to update is Q(S,A): the state that was left, and the action taken.</source>
      <translation>应更新的表项是 Q(S,A)：离开的状态和执行的动作。</translation>
    </message>
    <message>
      <source>The entry's value over the run</source>
      <translation>该表项的值在运行中的变化</translation>
    </message>
    <message>
      <source>The episode ends</source>
      <translation>回合结束</translation>
    </message>
    <message>
      <source>The episode has not ended, so G counts the rewards so far.</source>
      <translation>回合尚未结束，G 只计入至今的奖励。</translation>
    </message>
    <message>
      <source>The episode is stopped here before its end, so an estimate stands in for the rest.</source>
      <translation>回合在结束之前停在了这里，所以用估计值代替其余部分。</translation>
    </message>
    <message>
      <source>The episode's steps</source>
      <translation>本回合的各步</translation>
    </message>
    <message>
      <source>The error is below θ, so the step is not queued.</source>
      <translation>误差小于 θ，这一步不入队。</translation>
    </message>
    <message>
      <source>The exact answer could not be computed. {cause}</source>
      <translation>无法计算精确解。{cause}</translation>
    </message>
    <message>
      <source>The exact answer is for the rewards that the environment lists, not yours.</source>
      <translation>精确解对应的是环境列出的奖励，而不是你的奖励。</translation>
    </message>
    <message>
      <source>The fence {cells} is outside the map</source>
      <translation>栅栏 {cells} 在地图之外</translation>
    </message>
    <message>
      <source>The file is read-only</source>
      <translation>文件是只读的</translation>
    </message>
    <message>
      <source>The file is right for other settings: {settings}.</source>
      <translation>该文件在另一组设置下是正确的：{settings}。</translation>
    </message>
    <message>
      <source>The file was read as a policy, with an action for each state.</source>
      <translation>该文件被当作策略读取，每个状态一个动作。</translation>
    </message>
    <message>
      <source>The first line. By default, the world's name.</source>
      <translation>第一行。默认为世界的名称。</translation>
    </message>
    <message>
      <source>The first seed must be at most {most:,}</source>
      <translation>起始种子不能超过 {most:,}</translation>
    </message>
    <message>
      <source>The focus must be a state that has actions</source>
      <translation>关注的状态必须有动作</translation>
    </message>
    <message>
      <source>The full screen and large type, for a projector</source>
      <translation>全屏和大字号，适合投影</translation>
    </message>
    <message>
      <source>The function that is your world</source>
      <translation>作为你的世界的那个函数</translation>
    </message>
    <message>
      <source>The gambler</source>
      <translation>赌徒</translation>
    </message>
    <message>
      <source>The greedy action has the highest value. Use argmax, not argmin.</source>
      <translation>贪心动作的价值最高。请用 argmax，而不是取最小。</translation>
    </message>
    <message>
      <source>The greedy action here is untried</source>
      <translation>这里的贪心动作还没试过</translation>
    </message>
    <message>
      <source>The greedy action here is wrong</source>
      <translation>这里的贪心动作是错的</translation>
    </message>
    <message>
      <source>The greedy action was never tried in {cells}.</source>
      <translation>{cells} 的贪心动作从未尝试过。</translation>
    </message>
    <message>
      <source>The greedy actions are those of the best ε-greedy policy.</source>
      <translation>贪心动作与最优 ε-贪心策略的一致。</translation>
    </message>
    <message>
      <source>The greedy policy earns nearly what the best does.</source>
      <translation>贪心策略的回报接近最优。</translation>
    </message>
    <message>
      <source>The greedy policy earns nearly what the best ε-greedy policy does.</source>
      <translation>贪心策略的回报接近最佳的 ε-贪心策略。</translation>
    </message>
    <message>
      <source>The greedy policy ends at {cell}. Steps: {steps}. Return: {total}.</source>
      <translation>贪心策略在 {cell} 结束，共 {steps} 步，回报 {total}。</translation>
    </message>
    <message>
      <source>The greedy policy falls at {cell}. Steps: {steps}. Return: {total}.</source>
      <translation>贪心策略在 {cell} 坠落，共 {steps} 步，回报 {total}。</translation>
    </message>
    <message>
      <source>The greedy policy falls.</source>
      <translation>贪心策略会坠落。</translation>
    </message>
    <message>
      <source>The greedy policy has become optimal.</source>
      <translation>贪心策略已成为最优策略。</translation>
    </message>
    <message>
      <source>The greedy policy has not ended after {steps} steps. Return so far: {total}.</source>
      <translation>贪心策略走了 {steps} 步仍未结束，目前的回报为 {total}。</translation>
    </message>
    <message>
      <source>The greedy policy is &amp;optimal</source>
      <translation>贪心策略达到最优(&amp;O)</translation>
    </message>
    <message>
      <source>The greedy policy is not optimal: it earns clearly less.</source>
      <translation>贪心策略不是最优的：它的回报明显更少。</translation>
    </message>
    <message>
      <source>The greedy policy is not optimal: it falls.</source>
      <translation>贪心策略不是最优的：它会坠落。</translation>
    </message>
    <message>
      <source>The greedy policy is not optimal: it loops.</source>
      <translation>贪心策略不是最优的：它会陷入死循环。</translation>
    </message>
    <message>
      <source>The greedy policy is now the best one for an agent that keeps exploring.</source>
      <translation>对于持续探索的智能体，现在的贪心策略已是最好的。</translation>
    </message>
    <message>
      <source>The greedy policy is optimal already.</source>
      <translation>贪心策略已经是最优的。</translation>
    </message>
    <message>
      <source>The greedy policy is optimal.</source>
      <translation>贪心策略是最优的。</translation>
    </message>
    <message>
      <source>The greedy policy loops.</source>
      <translation>贪心策略会陷入死循环。</translation>
    </message>
    <message>
      <source>The greedy policy loops: it comes back to {cell}, and will never end.</source>
      <translation>贪心策略陷入死循环：它回到了 {cell}，永远不会结束。</translation>
    </message>
    <message>
      <source>The greedy policy of {stuck} can loop for ever, and that of {other} is worth {value}.</source>
      <translation>{stuck} 的贪心策略可能陷入死循环，{other} 的贪心策略价值是 {value}。</translation>
    </message>
    <message>
      <source>The header row has no column {column}</source>
      <translation>表头缺少 {column} 列</translation>
    </message>
    <message>
      <source>The header row has the column {column} twice</source>
      <translation>表头中 {column} 列出现了两次</translation>
    </message>
    <message>
      <source>The header row must name each of these actions once: {names}</source>
      <translation>表头必须把这些动作各列一次：{names}</translation>
    </message>
    <message>
      <source>The header says {rows}x{columns}, but the map has another size</source>
      <translation>文件头写的是 {rows}x{columns}，但地图的尺寸不同</translation>
    </message>
    <message>
      <source>The height of the map</source>
      <translation>地图的高度</translation>
    </message>
    <message>
      <source>The keys of {name} do not match the script's states.</source>
      <translation>{name} 的键与脚本的状态对不上。</translation>
    </message>
    <message>
      <source>The last sweep changed a value by at most {change}.</source>
      <translation>上一轮遍历中，价值最多变化了 {change}。</translation>
    </message>
    <message>
      <source>The last table's error against the exact one</source>
      <translation>最终的价值表相对精确解的误差</translation>
    </message>
    <message>
      <source>The last that it printed: {line}</source>
      <translation>它最后输出的是：{line}</translation>
    </message>
    <message>
      <source>The learning method</source>
      <translation>学习方法</translation>
    </message>
    <message>
      <source>The log has no more steps. Pick another method, or reset.</source>
      <translation>日志中没有更多的步了。请换一种方法或重置。</translation>
    </message>
    <message>
      <source>The log has no steps</source>
      <translation>日志中没有任何一步</translation>
    </message>
    <message>
      <source>The loop over the steps must reach t = 0: range(T - 1, -1, -1).</source>
      <translation>对各步的循环必须到达 t = 0：range(T - 1, -1, -1)。</translation>
    </message>
    <message>
      <source>The map has more than {limit} different numbers</source>
      <translation>地图中不同的数字超过了 {limit} 个</translation>
    </message>
    <message>
      <source>The map is empty</source>
      <translation>地图是空的</translation>
    </message>
    <message>
      <source>The map is larger than {limit}x{limit}</source>
      <translation>地图大于 {limit}x{limit}</translation>
    </message>
    <message>
      <source>The map is ragged: row {row} has {length} cells, but row 0 has {width}</source>
      <translation>地图各行长短不一：第 {row} 行有 {length} 格，而第 0 行有 {width} 格</translation>
    </message>
    <message>
      <source>The map is {rows}x{columns}, and the limit is {limit}x{limit}</source>
      <translation>地图为 {rows}x{columns}，而上限是 {limit}x{limit}</translation>
    </message>
    <message>
      <source>The map needs a start or a floor cell to begin in</source>
      <translation>地图需要一个起点，或一块可供出发的空地</translation>
    </message>
    <message>
      <source>The map was drawn from your steps. Cells never entered are walls.</source>
      <translation>地图是根据你的步骤绘制的。从未进入过的格子画成了墙。</translation>
    </message>
    <message>
      <source>The marked loop gains what it loses, so with γ = 1 its sum has no limit. The exact values are the means of what it swings between.</source>
      <translation>标出的环路得失相抵，所以 γ = 1 时奖励之和没有极限。精确价值取的是它来回摆动的平均值。</translation>
    </message>
    <message>
      <source>The mean for Q(S,A) divides by the number of its own returns.</source>
      <translation>Q(S,A) 的平均值要除以它自己的回报个数。</translation>
    </message>
    <message>
      <source>The mean over runs, after the last episode.</source>
      <translation>最后一个回合之后，各次运行的平均。</translation>
    </message>
    <message>
      <source>The mean return in the last tenth of the episodes</source>
      <translation>最后十分之一回合的平均回报</translation>
    </message>
    <message>
      <source>The mean reward in the last tenth of the steps</source>
      <translation>最后十分之一步数中的平均奖励</translation>
    </message>
    <message>
      <source>The mean steps in the last tenth of the episodes</source>
      <translation>最后十分之一回合的平均步数</translation>
    </message>
    <message>
      <source>The method that your code is meant to be</source>
      <translation>你的代码要实现的方法</translation>
    </message>
    <message>
      <source>The method that your script should be</source>
      <translation>你的脚本应当实现的方法</translation>
    </message>
    <message>
      <source>The method was guessed from the updates: {method}. If you meant another, choose it (--algorithm).</source>
      <translation>方法是根据更新推测的：{method}。如果你写的是别的方法，请选择它（--algorithm）。</translation>
    </message>
    <message>
      <source>The model's numbers are rounded.</source>
      <translation>模型中的数字经过了舍入。</translation>
    </message>
    <message>
      <source>The most sweeps spent on a policy. Higher evaluates it more fully.</source>
      <translation>每个策略最多评估几轮。越大，评估越充分。</translation>
    </message>
    <message>
      <source>The nearest reward counts in full, and each later one gets one more γ.</source>
      <translation>最近的奖励全额计入，之后的每个奖励再多乘一个 γ。</translation>
    </message>
    <message>
      <source>The numbers for this update</source>
      <translation>这次更新所用的数</translation>
    </message>
    <message>
      <source>The other columns are for the end of learning.</source>
      <translation>其余各列是学习结束时的结果。</translation>
    </message>
    <message>
      <source>The other marked {places} lead to that loop.</source>
      <translation>其他标记的{places}通向那个循环。</translation>
    </message>
    <message>
      <source>The others: {causes}.</source>
      <translation>其余的：{causes}。</translation>
    </message>
    <message>
      <source>The policy is not optimal in the marked {places}.</source>
      <translation>在标记的{places}，策略不是最优的。</translation>
    </message>
    <message>
      <source>The policy is ε-greedy.</source>
      <translation>策略是 ε-贪心的。</translation>
    </message>
    <message>
      <source>The policy that is evaluated first, and then improved.</source>
      <translation>最先被评估、随后被改进的策略。</translation>
    </message>
    <message>
      <source>The policy that it takes from its values was not checked.</source>
      <translation>它由价值得出的策略未经检查。</translation>
    </message>
    <message>
      <source>The policy whose values are wanted: random, optimal, a map of arrows, chances such as up=0.1,right=0.9, or a CSV file.</source>
      <translation>要求其价值的策略：随机、最优、箭头图、如 up=0.1,right=0.9 的概率，或 CSV 文件。</translation>
    </message>
    <message>
      <source>The probabilities add up to {sum:.6g}, not 1.</source>
      <translation>概率之和是 {sum:.6g}，而不是 1。</translation>
    </message>
    <message>
      <source>The probability must be a number from 0 to 1, such as 0.25 or 1/4, not {value}</source>
      <translation>概率须是 0 到 1 之间的数，如 0.25 或 1/4，而不是 {value}</translation>
    </message>
    <message>
      <source>The probability of {name} must be from 0 to 1, not {value}</source>
      <translation>{name} 的概率须在 0 到 1 之间，而不是 {value}</translation>
    </message>
    <message>
      <source>The probability that the gambler wins a stake</source>
      <translation>赌徒赢得一次下注的概率</translation>
    </message>
    <message>
      <source>The record cannot show whether it is right.</source>
      <translation>这份记录无法说明它是否正确。</translation>
    </message>
    <message>
      <source>The record ends here. Go back, or run the script again.</source>
      <translation>记录到此结束。请后退，或再次运行脚本。</translation>
    </message>
    <message>
      <source>The record is cut short: the end of its file is missing.</source>
      <translation>记录不完整：文件的结尾缺失了。</translation>
    </message>
    <message>
      <source>The record is damaged</source>
      <translation>记录已损坏</translation>
    </message>
    <message>
      <source>The record is full, so whatever the script did later is not in it.</source>
      <translation>记录已满，脚本之后做的事不在其中。</translation>
    </message>
    <message>
      <source>The results would not fit in memory. Use fewer agents, values or episodes.</source>
      <translation>内存装不下这些结果，请减少智能体、取值或回合数。</translation>
    </message>
    <message>
      <source>The reward must be a number, at most a billion either way, not {value}</source>
      <translation>奖励须是绝对值不超过十亿的数，而不是 {value}</translation>
    </message>
    <message>
      <source>The reward's standard deviation must be a number from 0 to a billion, not {value}</source>
      <translation>奖励的标准差须是 0 到十亿之间的数，而不是 {value}</translation>
    </message>
    <message>
      <source>The rewards in their targets come to {a} and {b}.</source>
      <translation>两者目标中的奖励分别合计为 {a} 和 {b}。</translation>
    </message>
    <message>
      <source>The row before ended in {before}, but this one updates {state}.</source>
      <translation>上一行结束于{before}，这一行却更新了{state}。</translation>
    </message>
    <message>
      <source>The row says terminated, but this world has no terminal there.</source>
      <translation>这一行标为 terminated，但这个世界在那里并不终止。</translation>
    </message>
    <message>
      <source>The run was paused by an error. {cause}</source>
      <translation>运行因出错而暂停。{cause}</translation>
    </message>
    <message>
      <source>The same seed gives the same sheets</source>
      <translation>同一个种子得到同样的练习</translation>
    </message>
    <message>
      <source>The same while exploring</source>
      <translation>探索时的同一回报</translation>
    </message>
    <message>
      <source>The same δ moves every entry that has a trace ({count} more).</source>
      <translation>同一个 δ 会更新所有带资格迹的项（另有 {count} 项）。</translation>
    </message>
    <message>
      <source>The script ended with an error: {error}</source>
      <translation>脚本因错误而结束：{error}</translation>
    </message>
    <message>
      <source>The script has {count} actions, and {world} has {wanted}.</source>
      <translation>脚本有 {count} 个动作，而“{world}”有 {wanted} 个。</translation>
    </message>
    <message>
      <source>The script must train a table with each method that was asked for.</source>
      <translation>脚本必须用所要求的每种方法各训练一张表。</translation>
    </message>
    <message>
      <source>The script runs in this Python, which must have its packages:</source>
      <translation>脚本在这个 Python 中运行，它必须装有脚本所需的包：</translation>
    </message>
    <message>
      <source>The script sets {name} to {declared}, but its updates use {symbol} = {used}.</source>
      <translation>脚本把 {name} 设为 {declared}，但它的更新用的是 {symbol} = {used}。</translation>
    </message>
    <message>
      <source>The script sweeps over {name}, but no P for its states is in sight.</source>
      <translation>脚本在遍历 {name}，但找不到这些状态的 P。</translation>
    </message>
    <message>
      <source>The script trains more than once</source>
      <translation>脚本训练了不止一次</translation>
    </message>
    <message>
      <source>The script trains {count} times, and the above is of training {number}.</source>
      <translation>脚本训练了 {count} 次，以上是第 {number} 次训练的情况。</translation>
    </message>
    <message>
      <source>The script was stopped at the time limit of {seconds} s.</source>
      <translation>脚本达到 {seconds} 秒的时限，已被停止。</translation>
    </message>
    <message>
      <source>The script's P is not that of {world}.</source>
      <translation>脚本的 P 与“{world}”的不同。</translation>
    </message>
    <message>
      <source>The script's input</source>
      <translation>脚本的输入</translation>
    </message>
    <message>
      <source>The script's output</source>
      <translation>脚本的输出</translation>
    </message>
    <message>
      <source>The script's process ended before the script did.</source>
      <translation>脚本还没运行完，进程就结束了。</translation>
    </message>
    <message>
      <source>The seed of the run to open</source>
      <translation>要打开的运行所用的种子</translation>
    </message>
    <message>
      <source>The selected state has a new greedy action.</source>
      <translation>所选状态有了新的贪心动作。</translation>
    </message>
    <message>
      <source>The settings were guessed: {method}, γ = {gamma}.</source>
      <translation>以下设置是猜测的：{method}，γ = {gamma}。</translation>
    </message>
    <message>
      <source>The share of cells that are walls</source>
      <translation>墙所占的比例</translation>
    </message>
    <message>
      <source>The share of episodes that begin with that action, in their last tenth</source>
      <translation>最后十分之一的回合中，以该动作开始的比例</translation>
    </message>
    <message>
      <source>The share of runs whose last greedy policy may never end</source>
      <translation>最终的贪心策略可能永不结束的运行所占的比例</translation>
    </message>
    <message>
      <source>The share of runs whose last greedy policy takes only optimal actions</source>
      <translation>最终贪心策略只采取最优动作的运行所占比例</translation>
    </message>
    <message>
      <source>The share that are cliffs</source>
      <translation>悬崖所占的比例</translation>
    </message>
    <message>
      <source>The share that are holes</source>
      <translation>冰洞所占的比例</translation>
    </message>
    <message>
      <source>The shares of walls, cliffs and holes must be 0 or more, and 1 at most together</source>
      <translation>墙、悬崖和冰洞的比例都不能小于 0，且总和不能超过 1</translation>
    </message>
    <message>
      <source>The size is right, but not the sign.</source>
      <translation>大小对了，但符号不对。</translation>
    </message>
    <message>
      <source>The size must be from 1x2 to {limit}x{limit}, not {rows}x{columns}</source>
      <translation>大小必须在 1x2 到 {limit}x{limit} 之间，而不是 {rows}x{columns}</translation>
    </message>
    <message>
      <source>The small line under the title. By default, what was run.</source>
      <translation>标题下方的小字。默认写明运行的内容。</translation>
    </message>
    <message>
      <source>The start {name} has no rows, so it is terminal</source>
      <translation>起点 {name} 没有自己的行，所以是终止状态</translation>
    </message>
    <message>
      <source>The start {name} is not a state.</source>
      <translation>起点 {name} 不是一个状态。</translation>
    </message>
    <message>
      <source>The state in which an episode begins</source>
      <translation>回合开始时的状态</translation>
    </message>
    <message>
      <source>The step before has had its update:</source>
      <translation>上一步已完成更新：</translation>
    </message>
    <message>
      <source>The step into a terminal is learned like any other, with the reward as its target.</source>
      <translation>进入终止状态的一步与其他步一样要学习，其目标就是奖励。</translation>
    </message>
    <message>
      <source>The step is queued with priority {p}.</source>
      <translation>这一步以优先级 {p} 入队。</translation>
    </message>
    <message>
      <source>The step limit only cuts the episode short. Leave out the value of S′ when terminated is true, and keep it when truncated is.</source>
      <translation>步数上限只是截断回合。terminated 为真时去掉 S′ 的价值，truncated 为真时则要保留。</translation>
    </message>
    <message>
      <source>The step limit stopped this episode, so {table} stands in for the missing rewards.</source>
      <translation>步数上限截断了这个回合，所以用 {table} 代替缺少的奖励。</translation>
    </message>
    <message>
      <source>The steps or rewards are not this world's either.</source>
      <translation>它的步或奖励也不是这个世界的。</translation>
    </message>
    <message>
      <source>The student</source>
      <translation>学生</translation>
    </message>
    <message>
      <source>The sum of all rewards in a run</source>
      <translation>一次运行中所有奖励之和</translation>
    </message>
    <message>
      <source>The sum reads the last sweep's values. The map shows newer ones already.</source>
      <translation>求和读取的是上一轮的价值，地图上显示的已是新值。</translation>
    </message>
    <message>
      <source>The sweeps have stopped.</source>
      <translation>遍历已停止。</translation>
    </message>
    <message>
      <source>The sweeps have stopped. Change the world, or reset.</source>
      <translation>遍历已停止。请修改世界或重置。</translation>
    </message>
    <message>
      <source>The table also changes in a way that gridlab cannot see, first by step {t:,}.</source>
      <translation>表还以 gridlab 看不到的方式发生了变化，最早不晚于第 {t:,} 步。</translation>
    </message>
    <message>
      <source>The table has learned nothing.</source>
      <translation>这张表什么也没学到。</translation>
    </message>
    <message>
      <source>The table has no numbers</source>
      <translation>表中没有数字</translation>
    </message>
    <message>
      <source>The table has one value for each state, but {algorithm} learns one for each action. For a table of V, name a method such as td or value-iteration.</source>
      <translation>这张表每个状态只有一个值，而 {algorithm} 为每个动作学习一个值。若是 V 表，请指定 td 或 value-iteration 等方法。</translation>
    </message>
    <message>
      <source>The table holds the optimal values, as if it had stopped exploring.</source>
      <translation>表中是最优价值，就像它已停止探索一样。</translation>
    </message>
    <message>
      <source>The table is rounded to whole numbers, which hides its greedy actions. Save it with more decimals.</source>
      <translation>表中的值被舍入为整数，看不出贪心动作。请保留更多小数位后重新保存。</translation>
    </message>
    <message>
      <source>The table is {shape}, but this world needs {states}x{actions} (states by actions) or {rows}x{columns}x{actions} (rows by columns by actions), or for V {rows}x{columns}</source>
      <translation>表的形状是 {shape}，但此世界需要 {states}x{actions}（状态×动作）或 {rows}x{columns}x{actions}（行×列×动作），V 表则需要 {rows}x{columns}</translation>
    </message>
    <message>
      <source>The table is {shape}, but this world needs {states}x{actions} (states by actions), or {states} numbers for V</source>
      <translation>表的形状是 {shape}，但这个世界需要 {states}x{actions}（状态乘动作），或者 V 的 {states} 个数</translation>
    </message>
    <message>
      <source>The table never changed.</source>
      <translation>表从未改变。</translation>
    </message>
    <message>
      <source>The table that was watched is not one that {asked} learns.</source>
      <translation>观察到的表不是 {asked} 所学习的那种。</translation>
    </message>
    <message>
      <source>The target</source>
      <translation>构造目标</translation>
    </message>
    <message>
      <source>The target is R + γ × the value of S′.</source>
      <translation>目标是 R + γ × S′ 的价值。</translation>
    </message>
    <message>
      <source>The target is R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ × the value of what follows.</source>
      <translation>目标是 R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ × 后续的价值。</translation>
    </message>
    <message>
      <source>The target is the same, but they go {a} and {b} of the way.</source>
      <translation>目标相同，但两者分别向它靠近 {a} 和 {b} 的比例。</translation>
    </message>
    <message>
      <source>The target is the same, but they start from {a} and {b}.</source>
      <translation>目标相同，但它们分别从 {a} 和 {b} 出发。</translation>
    </message>
    <message>
      <source>The target uses the highest Q(S′,·) in Q-learning, Q(S′,A′) in Sarsa, and their mean under the policy in Expected Sarsa.</source>
      <translation>Q 学习的目标使用最大的 Q(S′,·)，Sarsa 使用 Q(S′,A′)，期望 Sarsa 使用它们在策略下的期望。</translation>
    </message>
    <message>
      <source>The time limit must be more than 0 seconds</source>
      <translation>时限必须大于 0 秒</translation>
    </message>
    <message>
      <source>The training as a &amp;GIF…</source>
      <translation>训练过程的 GIF(&amp;G)…</translation>
    </message>
    <message>
      <source>The true return of the last greedy policy, within the step limit</source>
      <translation>最终的贪心策略在步数上限内的真实回报</translation>
    </message>
    <message>
      <source>The two agents &amp;differ</source>
      <translation>两个智能体出现分歧(&amp;D)</translation>
    </message>
    <message>
      <source>The two make the same updates up to episode {n:,}.</source>
      <translation>直到第 {n:,} 回合，两者的更新都相同。</translation>
    </message>
    <message>
      <source>The update is Q(S,A) ← Q(S,A) + α × [target − Q(S,A)].</source>
      <translation>更新式是 Q(S,A) ← Q(S,A) + α × [目标 − Q(S,A)]。</translation>
    </message>
    <message>
      <source>The update is right, so mend only the log: terminated is true at a terminal and nowhere else.</source>
      <translation>更新是正确的，只需修改日志：terminated 只在终止状态为 true。</translation>
    </message>
    <message>
      <source>The updates agree with {method}, but with other rewards than were seen.</source>
      <translation>更新与 {method} 一致，但用的奖励与所看到的不同。</translation>
    </message>
    <message>
      <source>The updates are right, but the steps or rewards are not this world's.</source>
      <translation>更新是正确的，但步或奖励不是这个世界的。</translation>
    </message>
    <message>
      <source>The updates are those of {method}, not of {asked}.</source>
      <translation>这些更新属于{method}，而不是{asked}。</translation>
    </message>
    <message>
      <source>The updates fit no method that gridlab can check.</source>
      <translation>这些更新不符合 gridlab 能检查的任何方法。</translation>
    </message>
    <message>
      <source>The value at which the agent does best on the plot</source>
      <translation>图中智能体表现最好时的取值</translation>
    </message>
    <message>
      <source>The value at which to show the maps, and to open a run</source>
      <translation>显示地图和打开运行时所用的取值</translation>
    </message>
    <message>
      <source>The value of S′ belongs in the target while the episode goes on. Look for “if not done” in place of “if done”, or the reverse.</source>
      <translation>回合未结束时，目标中才应包含 S′ 的价值。请看看是否把“if done”写成了“if not done”，或者相反。</translation>
    </message>
    <message>
      <source>The value of S′ must be multiplied by γ.</source>
      <translation>S′ 的价值必须乘以 γ。</translation>
    </message>
    <message>
      <source>The value of this state never settles, however many sweeps are made.</source>
      <translation>无论遍历多少轮，这个状态的价值都不会稳定。</translation>
    </message>
    <message>
      <source>The values agree with the exact ones, to {gap}.</source>
      <translation>价值与精确值一致，相差不超过 {gap}。</translation>
    </message>
    <message>
      <source>The values are off by up to {error}.</source>
      <translation>价值的误差最大为 {error}。</translation>
    </message>
    <message>
      <source>The values are those after {count:,} sweeps.</source>
      <translation>这些是 {count:,} 轮遍历之后的价值。</translation>
    </message>
    <message>
      <source>The values are those of γ = {theirs}, not of {asked}.</source>
      <translation>这些价值对应 γ = {theirs}，而不是 {asked}。</translation>
    </message>
    <message>
      <source>The values are {gap} from the exact ones.</source>
      <translation>价值与精确值相差 {gap}。</translation>
    </message>
    <message>
      <source>The values fit, so your actions may be in another order. Give it (--order).</source>
      <translation>价值是吻合的，所以你的动作顺序可能不同。请给出顺序（--order）。</translation>
    </message>
    <message>
      <source>The values hardly differed, so wrong code would pass too.</source>
      <translation>各个价值几乎没有差别，所以错误的代码也能通过。</translation>
    </message>
    <message>
      <source>The values have grown without limit (diverged). Go back, or reset.</source>
      <translation>价值无限增大（发散）。请后退或重置。</translation>
    </message>
    <message>
      <source>The values have grown without limit (diverged). Lower α or λ, and reset.</source>
      <translation>价值无限增大（发散）。请调低 α 或 λ，然后重置。</translation>
    </message>
    <message>
      <source>The variable that holds your values</source>
      <translation>存放你的价值的变量</translation>
    </message>
    <message>
      <source>The whole log has been learned from.</source>
      <translation>整份日志已经学完。</translation>
    </message>
    <message>
      <source>The width of the map</source>
      <translation>地图的宽度</translation>
    </message>
    <message>
      <source>The wind blew it {rows} {way}.</source>
      <translation>风把它向 {way} 吹了 {rows} 格。</translation>
    </message>
    <message>
      <source>The words do not fit. Choose a larger size or a smaller text size.</source>
      <translation>文字放不下。请增大尺寸或减小字号。</translation>
    </message>
    <message>
      <source>The world changed {when}.</source>
      <translation>世界在{when}改变过。</translation>
    </message>
    <message>
      <source>The world changes once a run has lasted this long</source>
      <translation>运行达到这个长度后，世界发生变化</translation>
    </message>
    <message>
      <source>The world has no state {name}</source>
      <translation>世界中没有状态 {name}</translation>
    </message>
    <message>
      <source>The world that is shown, and its exact answer, hold only the steps that were seen.</source>
      <translation>所显示的世界及其精确解只包含看到过的步。</translation>
    </message>
    <message>
      <source>The λ-return weighs the returns of 1 to {n} steps by {first}, and the rest by {rest}.</source>
      <translation>在 λ-回报中，1 到 {n} 步回报的权重依次为 {first}，其余合计 {rest}。</translation>
    </message>
    <message>
      <source>Their routes part at {at}, but both are worth {value}.</source>
      <translation>它们的路线在 {at} 分开，但价值都是 {value}。</translation>
    </message>
    <message>
      <source>Their routes part at {at}.</source>
      <translation>它们的路线在 {at} 分开。</translation>
    </message>
    <message>
      <source>Their routes part at {at}: the greedy policy of {first} is worth {a}, and that of {second} {b}.</source>
      <translation>它们的路线在 {at} 分开：{first} 的贪心策略价值是 {a}，{second} 的是 {b}。</translation>
    </message>
    <message>
      <source>Then</source>
      <translation>然后</translation>
    </message>
    <message>
      <source>Then {what}, after:</source>
      <translation>变为{what}，时机：</translation>
    </message>
    <message>
      <source>There are several maps, at lines {lines}. Keep one.</source>
      <translation>第 {lines} 行有多张地图。请只保留一张。</translation>
    </message>
    <message>
      <source>There are values, but no parameter to sweep over</source>
      <translation>给出了取值，却没有指定要扫描的参数</translation>
    </message>
    <message>
      <source>There is no Python at {path}</source>
      <translation>{path} 处没有 Python</translation>
    </message>
    <message>
      <source>There is no action {name}.</source>
      <translation>没有动作 {name}。</translation>
    </message>
    <message>
      <source>There is no agent to compare</source>
      <translation>没有可比较的智能体</translation>
    </message>
    <message>
      <source>There is no curve yet: finish an episode first</source>
      <translation>还没有曲线：请先完成一个回合</translation>
    </message>
    <message>
      <source>There is no error to plot, since no exact value is finite.</source>
      <translation>没有有限的精确值，所以画不出误差。</translation>
    </message>
    <message>
      <source>There is no file named {path}</source>
      <translation>没有名为 {path} 的文件</translation>
    </message>
    <message>
      <source>There is no file or built-in world named {name}. {hint}</source>
      <translation>没有名为 {name} 的文件或内置世界。{hint}</translation>
    </message>
    <message>
      <source>There is no folder {folder}</source>
      <translation>文件夹 {folder} 不存在</translation>
    </message>
    <message>
      <source>There is no state {name}.</source>
      <translation>没有状态 {name}。</translation>
    </message>
    <message>
      <source>There is no {name} to draw here. Choose from: {names}.</source>
      <translation>这里没有可绘制的 {name}。可选：{names}。</translation>
    </message>
    <message>
      <source>There is nothing to animate yet: finish an episode first</source>
      <translation>还没有可制成动画的内容，请先完成一个回合</translation>
    </message>
    <message>
      <source>There is nothing to animate yet: take a step first</source>
      <translation>还没有可制成动画的内容，请先走一步</translation>
    </message>
    <message>
      <source>These are the values so far, of the states that you need.</source>
      <translation>以下是你需要的那些状态目前的价值。</translation>
    </message>
    <message>
      <source>These are the values so far.</source>
      <translation>以下是目前的价值。</translation>
    </message>
    <message>
      <source>They differ &amp;most</source>
      <translation>两者差别最大(&amp;M)</translation>
    </message>
    <message>
      <source>They discount what comes next by {a} and {b}.</source>
      <translation>两者对后续的折扣分别是 {a} 和 {b}。</translation>
    </message>
    <message>
      <source>They earn about the same: {more} and {less} an episode, over the last {count:,}.</source>
      <translation>它们得到的差不多：最近 {count:,} 个回合，每回合分别为 {more} 和 {less}。</translation>
    </message>
    <message>
      <source>They go from {first} to {last}.</source>
      <translation>它们从 {first} 到 {last}。</translation>
    </message>
    <message>
      <source>They may follow a policy that gridlab cannot see. Give it (--policy).</source>
      <translation>它们遵循的策略 gridlab 可能看不到。请给出该策略（--policy）。</translation>
    </message>
    <message>
      <source>They take the same route, which is worth {value}.</source>
      <translation>它们走同一条路线，价值是 {value}。</translation>
    </message>
    <message>
      <source>They take the same route.</source>
      <translation>它们走同一条路线。</translation>
    </message>
    <message>
      <source>They took different steps. Choose Same steps to see what the rules alone do.</source>
      <translation>它们走的步不同。选择“相同的步”，可以只看规则本身的作用。</translation>
    </message>
    <message>
      <source>They will be lost otherwise.</source>
      <translation>不保存的话，修改将会丢失。</translation>
    </message>
    <message>
      <source>This &amp;episode as a GIF…</source>
      <translation>本回合的 GIF(&amp;E)…</translation>
    </message>
    <message>
      <source>This action is no longer the best, so the steps before it ({count}) are not learned from.</source>
      <translation>这个动作不再是最好的，所以它之前的 {count} 步不用于学习。</translation>
    </message>
    <message>
      <source>This experiment is large, so it waits for you to press Run.</source>
      <translation>这个实验较大，按“运行”后才会开始。</translation>
    </message>
    <message>
      <source>This is a new run. Undo brings back the trained one.</source>
      <translation>这是一次新的运行。撤销可找回训练好的那次。</translation>
    </message>
    <message>
      <source>This is training {number} alone. The whole script is: {result}.</source>
      <translation>这里只是第 {number} 次训练。整个脚本的结论是：{result}。</translation>
    </message>
    <message>
      <source>This kind of world has no {key}</source>
      <translation>这种世界没有 {key}</translation>
    </message>
    <message>
      <source>This method aims at the action values of the best policy (q*).</source>
      <translation>这种方法的目标是最优策略的动作价值（q*）。</translation>
    </message>
    <message>
      <source>This method aims at the state values of the best policy (v*).</source>
      <translation>这种方法的目标是最优策略的状态价值（v*）。</translation>
    </message>
    <message>
      <source>This method aims at the true values of the given policy (vπ).</source>
      <translation>这种方法的目标是所给策略的真实价值（vπ）。</translation>
    </message>
    <message>
      <source>This method has no such setting</source>
      <translation>这种方法没有这项设置</translation>
    </message>
    <message>
      <source>This method keeps exploring, so it aims at the values of the best policy that explores (ε-greedy, with ε = {epsilon}).</source>
      <translation>这种方法一直在探索，所以它的目标是带探索的最佳策略（ε-贪心，ε = {epsilon}）的价值。</translation>
    </message>
    <message>
      <source>This method learns the values of the policy that chose these steps, which is unknown.</source>
      <translation>这种方法学到的是选出这些步骤的那个策略的价值，而该策略未知。</translation>
    </message>
    <message>
      <source>This method plans with the model and leaves nothing to chance, so there are no runs to compare. Watch it in Learn, or use gridlab train.</source>
      <translation>这种方法用模型做规划，没有随机性，所以没有多次运行可比较。请在“学习”中观看，或使用 gridlab train。</translation>
    </message>
    <message>
      <source>This much is added to or taken from each step or bump reward, with equal odds.</source>
      <translation>每步奖励或撞墙奖励会等概率地加上或减去这个数。</translation>
    </message>
    <message>
      <source>This picture shows every state, so it has no focus</source>
      <translation>这幅图显示了所有状态，所以不需要关注的状态</translation>
    </message>
    <message>
      <source>This run has no curve of {name}. Choose from: {names}.</source>
      <translation>这次运行没有 {name} 曲线。可选：{names}。</translation>
    </message>
    <message>
      <source>This state has no such action</source>
      <translation>这个状态没有该动作</translation>
    </message>
    <message>
      <source>This table seems to hold sums of returns, and not their means.</source>
      <translation>这张表存放的似乎是回报之和，而不是它们的平均值。</translation>
    </message>
    <message>
      <source>This update</source>
      <translation>本次更新</translation>
    </message>
    <message>
      <source>This was not measured in these runs. Press Run to measure it.</source>
      <translation>这些运行没有测量此项。按“运行”来测量。</translation>
    </message>
    <message>
      <source>This world cannot be listed in a world file. Save a run of it.</source>
      <translation>这个世界无法写进世界文件。请保存它的一次运行。</translation>
    </message>
    <message>
      <source>This world has no goal</source>
      <translation>这个世界没有终点</translation>
    </message>
    <message>
      <source>This world has no transitions yet</source>
      <translation>这个世界还没有转移</translation>
    </message>
    <message>
      <source>Threshold</source>
      <translation>阈值</translation>
    </message>
    <message>
      <source>Ticked, the work must use this value</source>
      <translation>勾选后，作业必须使用这个值</translation>
    </message>
    <message>
      <source>Tile</source>
      <translation>地块</translation>
    </message>
    <message>
      <source>Tile {symbol}</source>
      <translation>地块 {symbol}</translation>
    </message>
    <message>
      <source>Tile {symbol} jumps to ({row},{column}), where the agent cannot stand</source>
      <translation>地块 {symbol} 跳到 ({row},{column})，但智能体不能站在那里</translation>
    </message>
    <message>
      <source>Time step</source>
      <translation>时间步</translation>
    </message>
    <message>
      <source>Timeline</source>
      <translation>时间轴</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>To column</source>
      <translation>目标列</translation>
    </message>
    <message>
      <source>To row</source>
      <translation>目标行</translation>
    </message>
    <message>
      <source>To see it step by step, use File &gt; Watch my script.</source>
      <translation>要逐步查看，请使用“文件 &gt; 观察我的脚本”。</translation>
    </message>
    <message>
      <source>To the end, it took the best action hardly more often than a random choice would. Look at the line that chooses the greedy action, or explore less.</source>
      <translation>直到最后，它选中最佳动作的次数也几乎不比随机选择多。请检查选择贪心动作的那一行，或减少探索。</translation>
    </message>
    <message>
      <source>To the present</source>
      <translation>回到现在</translation>
    </message>
    <message>
      <source>Too few updates moved a value to tell one rule from another.</source>
      <translation>改变了价值的更新太少，无法区分不同的规则。</translation>
    </message>
    <message>
      <source>Took the first column for the rows' numbers, and left it out.</source>
      <translation>第一列被视为行号，已略去。</translation>
    </message>
    <message>
      <source>Took the first line for the map's size, and left it out.</source>
      <translation>第一行被视为地图的尺寸，已略去。</translation>
    </message>
    <message>
      <source>Took the first row for the columns' numbers, and left it out.</source>
      <translation>第一行被视为列号，已略去。</translation>
    </message>
    <message>
      <source>Took the map from the code, and left the rest of the code out.</source>
      <translation>已从代码中取出地图，其余代码已略去。</translation>
    </message>
    <message>
      <source>Took {title} for a title, and left it out.</source>
      <translation>已把 {title} 当作标题略去。</translation>
    </message>
    <message>
      <source>Toss a coin for which table plays Q₁</source>
      <translation>抛硬币决定哪张表充当 Q₁</translation>
    </message>
    <message>
      <source>Total reward</source>
      <translation>总奖励</translation>
    </message>
    <message>
      <source>Trace decay</source>
      <translation>迹衰减</translation>
    </message>
    <message>
      <source>Traces</source>
      <translation>资格迹</translation>
    </message>
    <message>
      <source>Train a control or planning method in this world first.</source>
      <translation>请先在这个世界中训练一个控制或规划方法。</translation>
    </message>
    <message>
      <source>Train for longer with a smaller α, or check a step log or the script.</source>
      <translation>请用更小的 α 训练更久，或者检查单步日志或脚本。</translation>
    </message>
    <message>
      <source>Training</source>
      <translation>训练</translation>
    </message>
    <message>
      <source>Training {number}, {title}, as {method} with γ = {gamma}: {result}.</source>
      <translation>第 {number} 次训练，{title}，按 {method}、γ = {gamma}：{result}。</translation>
    </message>
    <message>
      <source>Transitions</source>
      <translation>转移</translation>
    </message>
    <message>
      <source>True return of the greedy policy</source>
      <translation>贪心策略的真实回报</translation>
    </message>
    <message>
      <source>Try</source>
      <translation>试一试</translation>
    </message>
    <message>
      <source>Try a few changes on other seeds</source>
      <translation>用其他种子试几种改动</translation>
    </message>
    <message>
      <source>Try it</source>
      <translation>试一试</translation>
    </message>
    <message>
      <source>Trying changes on other seeds…</source>
      <translation>正在用其他种子尝试改动…</translation>
    </message>
    <message>
      <source>Turn cells back into floor</source>
      <translation>把格子恢复为空地</translation>
    </message>
    <message>
      <source>Two agents</source>
      <translation>两个智能体</translation>
    </message>
    <message>
      <source>Two corners</source>
      <translation>两个角落</translation>
    </message>
    <message>
      <source>Two fingers, Space-drag or middle-drag</source>
      <translation>双指滑动、按住空格拖动或中键拖动</translation>
    </message>
    <message>
      <source>Two outputs have this name</source>
      <translation>有两个输出使用了这个名字</translation>
    </message>
    <message>
      <source>Type a number, or a sum such as −1 + 0.9 × (−2).</source>
      <translation>请输入一个数，或如 −1 + 0.9 × (−2) 的算式。</translation>
    </message>
    <message>
      <source>Type a row for each outcome, with Tab between the cells, or paste rows from a spreadsheet. A state with no rows of its own ends the episode.</source>
      <translation>每种结果输入一行，用 Tab 切换单元格，也可以从电子表格粘贴。没有自己的行的状态会结束回合。</translation>
    </message>
    <message>
      <source>Type to the script, then press Enter</source>
      <translation>向脚本输入内容，然后按回车</translation>
    </message>
    <message>
      <source>Undecided</source>
      <translation>无法判定</translation>
    </message>
    <message>
      <source>Unknown action {name}. {hint}</source>
      <translation>未知的动作 {name}。{hint}</translation>
    </message>
    <message>
      <source>Unknown algorithm {name}. {hint}</source>
      <translation>未知的算法 {name}。{hint}</translation>
    </message>
    <message>
      <source>Unknown key {key}. {hint}</source>
      <translation>未知的键 {key}。{hint}</translation>
    </message>
    <message>
      <source>Unknown measure {name}. {hint}</source>
      <translation>未知的指标 {name}。{hint}</translation>
    </message>
    <message>
      <source>Unknown option {name}. {hint}</source>
      <translation>未知的选项 {name}。{hint}</translation>
    </message>
    <message>
      <source>Unknown parameter {name}. {hint}</source>
      <translation>未知的参数 {name}。{hint}</translation>
    </message>
    <message>
      <source>Unknown tile {symbol} at row {row}, column {column} of the map</source>
      <translation>地图第 {row} 行第 {column} 列有未知的地块 {symbol}</translation>
    </message>
    <message>
      <source>Untitled</source>
      <translation>未命名</translation>
    </message>
    <message>
      <source>Update</source>
      <translation>更新</translation>
    </message>
    <message>
      <source>Update Q(S,A) first, and only then let S ← S′.</source>
      <translation>先更新 Q(S,A)，然后再令 S ← S′。</translation>
    </message>
    <message>
      <source>Update the steps that are still owed it</source>
      <translation>补上尚未更新的各步</translation>
    </message>
    <message>
      <source>Updates not checked, for lack of a value that they need: {count:,}.</source>
      <translation>因缺少所需的值而未检查的更新：{count:,}。</translation>
    </message>
    <message>
      <source>Updating</source>
      <translation>更新</translation>
    </message>
    <message>
      <source>Use . # S G C H, or in a cell of its own a number up to a billion.</source>
      <translation>请使用 . # S G C H，或在单独一格中写一个不超过十亿的数。</translation>
    </message>
    <message>
      <source>Use gridlab's own</source>
      <translation>使用 gridlab 自带的</translation>
    </message>
    <message>
      <source>Use it in the update, or remove it if it is not meant to be used.</source>
      <translation>请在更新中使用它；如果本就不打算用，请删掉它。</translation>
    </message>
    <message>
      <source>Use the open world</source>
      <translation>使用已打开的世界</translation>
    </message>
    <message>
      <source>Use the painting tool on the selected cell</source>
      <translation>在所选格子上使用绘图工具</translation>
    </message>
    <message>
      <source>Use the value that was asked for, or give the check the one that you use.</source>
      <translation>请使用题目要求的值，或者把你所用的值告诉检查。</translation>
    </message>
    <message>
      <source>Use {method}, with {settings}.</source>
      <translation>使用 {method}，{settings}。</translation>
    </message>
    <message>
      <source>User &amp;guide</source>
      <translation>用户指南(&amp;G)</translation>
    </message>
    <message>
      <source>User guide</source>
      <translation>用户指南</translation>
    </message>
    <message>
      <source>V(S) ← V(S) + α [G − V(S)], on first or every visit</source>
      <translation>V(S) ← V(S) + α [G − V(S)]，首次访问或每次访问</translation>
    </message>
    <message>
      <source>V(s) ← max q(s,a)</source>
      <translation>V(s) ← max q(s,a)</translation>
    </message>
    <message>
      <source>V(s) ← Σ π(a|s) q(s,a)</source>
      <translation>V(s) ← Σ π(a|s) q(s,a)</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>取值</translation>
    </message>
    <message>
      <source>Value iteration</source>
      <translation>价值迭代</translation>
    </message>
    <message>
      <source>Value iteration takes the highest of the actions' values. Evaluation weighs each by the policy's chance of taking it.</source>
      <translation>价值迭代取各动作价值中的最大值。策略评估则按策略选择各动作的概率加权。</translation>
    </message>
    <message>
      <source>Value of the start</source>
      <translation>起点的价值</translation>
    </message>
    <message>
      <source>Values</source>
      <translation>价值</translation>
    </message>
    <message>
      <source>Values of {policy}</source>
      <translation>{policy}的价值</translation>
    </message>
    <message>
      <source>Variant {n}</source>
      <translation>第 {n} 份</translation>
    </message>
    <message>
      <source>Variants</source>
      <translation>份数</translation>
    </message>
    <message>
      <source>Verdict</source>
      <translation>结论</translation>
    </message>
    <message>
      <source>Visit counts</source>
      <translation>访问次数</translation>
    </message>
    <message>
      <source>Visits</source>
      <translation>访问</translation>
    </message>
    <message>
      <source>W ← W / b(A|S)</source>
      <translation>W ← W / b(A|S)</translation>
    </message>
    <message>
      <source>Waits for the episode's end, and learns from the returns that really followed.</source>
      <translation>等到回合结束，从实际得到的回报中学习。</translation>
    </message>
    <message>
      <source>Walk through this step's updates</source>
      <translation>逐个查看这一步的各次更新</translation>
    </message>
    <message>
      <source>Walking</source>
      <translation>演示中</translation>
    </message>
    <message>
      <source>Wall</source>
      <translation>墙</translation>
    </message>
    <message>
      <source>Walls</source>
      <translation>墙</translation>
    </message>
    <message>
      <source>Watch m&amp;y script…</source>
      <translation>观察我的脚本(&amp;Y)…</translation>
    </message>
    <message>
      <source>Watch my script</source>
      <translation>观察我的脚本</translation>
    </message>
    <message>
      <source>Watch the &amp;greedy policy</source>
      <translation>演示贪心策略(&amp;G)</translation>
    </message>
    <message>
      <source>Watch the greedy policy walk, without exploring or learning</source>
      <translation>观看贪心策略行走，不探索也不学习</translation>
    </message>
    <message>
      <source>Watch the selected agent's run with this seed, step by step</source>
      <translation>逐步观察所选智能体在这个种子下的运行</translation>
    </message>
    <message>
      <source>Watkins's Q(λ)</source>
      <translation>Watkins Q(λ)</translation>
    </message>
    <message>
      <source>What a step into a wall or the edge pays.</source>
      <translation>撞到墙或边界的一步所得的奖励。</translation>
    </message>
    <message>
      <source>What an ordinary step pays. CS188 calls this the living reward.</source>
      <translation>普通的一步所得的奖励。CS188 称之为 living reward。</translation>
    </message>
    <message>
      <source>What do these symbols mean? The choices are only guesses.</source>
      <translation>这些符号是什么意思？当前的选项只是猜测。</translation>
    </message>
    <message>
      <source>What each action leads to</source>
      <translation>每个动作的后果</translation>
    </message>
    <message>
      <source>What happens to the agent</source>
      <translation>智能体会怎样</translation>
    </message>
    <message>
      <source>What is drawn on the map. With none, the map is blank.</source>
      <translation>地图上绘制的内容。都不选则为空白地图。</translation>
    </message>
    <message>
      <source>What it should be</source>
      <translation>作业的要求</translation>
    </message>
    <message>
      <source>What stands for this tile on the map</source>
      <translation>在地图上代表这种地块的符号</translation>
    </message>
    <message>
      <source>What the agent has learned will be lost otherwise.</source>
      <translation>否则智能体学到的内容会丢失。</translation>
    </message>
    <message>
      <source>What the greedy policy would truly earn, with no exploration</source>
      <translation>贪心策略在不探索时真正能得到的回报</translation>
    </message>
    <message>
      <source>What the map shows</source>
      <translation>地图显示的内容</translation>
    </message>
    <message>
      <source>What this world is called</source>
      <translation>这个世界的名称</translation>
    </message>
    <message>
      <source>What to plot</source>
      <translation>绘制的指标</translation>
    </message>
    <message>
      <source>What your actions 0, 1, 2… stand for</source>
      <translation>你的动作 0、1、2… 各代表什么</translation>
    </message>
    <message>
      <source>Wheel or pinch</source>
      <translation>滚轮或双指捏合</translation>
    </message>
    <message>
      <source>When an episode ends, update every step that still waits, however few there are.</source>
      <translation>回合结束时，要更新所有仍在等待的步骤，哪怕只有几步。</translation>
    </message>
    <message>
      <source>When the episode ends, n − 1 steps still wait for their updates. Make them with the rewards that there are.</source>
      <translation>回合结束时，还有 n − 1 步在等待更新。请用已有的奖励完成这些更新。</translation>
    </message>
    <message>
      <source>When the episode ends, oldest step first:</source>
      <translation>回合结束时，从最早的一步起：</translation>
    </message>
    <message>
      <source>When the episode ends: G ← 0; W ← 1</source>
      <translation>回合结束时：G ← 0；W ← 1</translation>
    </message>
    <message>
      <source>When the world changes</source>
      <translation>世界何时变化</translation>
    </message>
    <message>
      <source>When π turns greedy in the new values: after each update, as in the book, or only once the whole episode has been learned from.</source>
      <translation>π 何时按新的价值变为贪心：像书中那样在每次更新之后，还是学完整个回合之后。</translation>
    </message>
    <message>
      <source>Where an episode is cut short, the table stands in for the missing rewards.</source>
      <translation>回合被截断时，用表中的值代替缺少的奖励。</translation>
    </message>
    <message>
      <source>Where not all states can be drawn, those around this one.</source>
      <translation>画不下所有状态时，显示这个状态周围的那些。</translation>
    </message>
    <message>
      <source>Where playing stops if the values have not settled. Higher waits longer.</source>
      <translation>价值若仍未收敛，播放到此停止。越大，等得越久。</translation>
    </message>
    <message>
      <source>Where playing stops. Higher trains for longer; you can also go on past it.</source>
      <translation>播放到此停止。越大，训练越久；到达后也可以继续。</translation>
    </message>
    <message>
      <source>Where the state before had another best action, it took that one in {count:,} of {total:,} choices.</source>
      <translation>在上一状态的最优动作与当前不同的 {total:,} 次选择中，它有 {count:,} 次选了上一状态的。</translation>
    </message>
    <message>
      <source>Where the values differed, it took the lowest in {count:,} of {total:,} choices.</source>
      <translation>在价值有高有低的 {total:,} 次选择中，它有 {count:,} 次选了最低的。</translation>
    </message>
    <message>
      <source>Where the x axis begins and ends. Either end may be left out.</source>
      <translation>横轴的起点和终点。任一端都可以留空。</translation>
    </message>
    <message>
      <source>Where the y axis begins and ends. Either end may be left out.</source>
      <translation>纵轴的起点和终点。任一端都可以留空。</translation>
    </message>
    <message>
      <source>Where there is an answer, it has been found.</source>
      <translation>有答案的格子都已求出。</translation>
    </message>
    <message>
      <source>Where this method settles is not known here. The best policy's values (q*) are shown only for comparison.</source>
      <translation>这种方法在这里会收敛到何处尚不可知。最优策略的价值（q*）仅供对照。</translation>
    </message>
    <message>
      <source>Whether the decay of ε counts episodes or steps.</source>
      <translation>ε 的衰减按回合还是按步计数。</translation>
    </message>
    <message>
      <source>Which is the table of values: {names}? Name it (--table).</source>
      <translation>哪一个是价值表：{names}？请指明（--table）。</translation>
    </message>
    <message>
      <source>Which run</source>
      <translation>哪次运行</translation>
    </message>
    <message>
      <source>Which states to show. It follows the agent.</source>
      <translation>显示哪些状态。它会跟随智能体。</translation>
    </message>
    <message>
      <source>While exploring, the greedy policy earns clearly less than the best ε-greedy policy.</source>
      <translation>在探索时，贪心策略的回报明显少于最佳的 ε-贪心策略。</translation>
    </message>
    <message>
      <source>While exploring, {ahead} earns more: {more} an episode against {less}, over the last {count:,}.</source>
      <translation>探索时 {ahead} 得到的更多：最近 {count:,} 个回合，每回合 {more} 对 {less}。</translation>
    </message>
    <message>
      <source>While learning, {agent} earns the most.</source>
      <translation>学习过程中，{agent} 得到的最多。</translation>
    </message>
    <message>
      <source>Whose steps they learn from</source>
      <translation>从谁的步中学习</translation>
    </message>
    <message>
      <source>Why not {letter}?</source>
      <translation>{letter} 为什么没学会？</translation>
    </message>
    <message>
      <source>Why?</source>
      <translation>为什么？</translation>
    </message>
    <message>
      <source>Width and height in inches, or write cm after them. A width alone will do.</source>
      <translation>宽和高，单位为英寸；在数字后写 cm 则为厘米。也可以只填宽。</translation>
    </message>
    <message>
      <source>Wind in column {column}</source>
      <translation>第 {column} 列的风力</translation>
    </message>
    <message>
      <source>Wind in each column</source>
      <translation>各列的风力</translation>
    </message>
    <message>
      <source>Wind is one weaker, as set, or one stronger, with equal odds</source>
      <translation>风力以相等的概率减一、不变或加一</translation>
    </message>
    <message>
      <source>Wind {wind}</source>
      <translation>风力 {wind}</translation>
    </message>
    <message>
      <source>Windy gridworld</source>
      <translation>有风的网格世界</translation>
    </message>
    <message>
      <source>With improve=each-episode, π changes only after the loop.</source>
      <translation>若 improve=each-episode，π 在循环结束后才改变。</translation>
    </message>
    <message>
      <source>With no S, an episode starts on any floor cell.</source>
      <translation>没有 S，回合可从任意空地开始。</translation>
    </message>
    <message>
      <source>With no rows, these end the episode: {names}</source>
      <translation>这些状态没有自己的行，会结束回合：{names}</translation>
    </message>
    <message>
      <source>With these rewards, a goal is not worth going to.</source>
      <translation>在这样的奖励下，终点不值得去。</translation>
    </message>
    <message>
      <source>With {changes}, {n} of {seeds} seeds learn it.</source>
      <translation>改为 {changes} 后，{seeds} 个种子中有 {n} 个学会了。</translation>
    </message>
    <message>
      <source>With γ = 0 only the next reward counts, so the actions of the marked {places} tie.</source>
      <translation>γ = 0 时只有下一个奖励起作用，所以标记的{places}中各动作并列。</translation>
    </message>
    <message>
      <source>With γ = {gamma}, the goal is so far from the marked {places} that its worth falls below rounding, and their actions tie. Raise γ.</source>
      <translation>γ = {gamma} 时，终点离标记的{places}太远，它的价值小于舍入误差，所以各动作并列。请提高 γ。</translation>
    </message>
    <message>
      <source>With γ {gamma}, what is far away counts for almost nothing. From the start, its own way and the best one are both worth {value}. A larger γ tells them apart.</source>
      <translation>γ 为 {gamma} 时，远处的奖励几乎不算数。从起点看，它自己的走法和最优走法的价值都是 {value}。调大 γ 才能把两者区分开。</translation>
    </message>
    <message>
      <source>With ε at 0 it need not get there, since it may never try the best actions.</source>
      <translation>ε 为 0 时它未必能达到，因为它可能永远不去尝试最好的动作。</translation>
    </message>
    <message>
      <source>With ε at 0, it never explores.</source>
      <translation>ε 为 0 时，它从不探索。</translation>
    </message>
    <message>
      <source>Within a sweep, use only the values from before that sweep.</source>
      <translation>在一轮遍历中，只使用这一轮之前的价值。</translation>
    </message>
    <message>
      <source>Without the runs that loop.</source>
      <translation>不含陷入循环的运行。</translation>
    </message>
    <message>
      <source>Work in order, and always use the newest values.</source>
      <translation>请按顺序计算，并始终使用最新的价值。</translation>
    </message>
    <message>
      <source>Working out whether it has learned…</source>
      <translation>正在判断它是否学会了…</translation>
    </message>
    <message>
      <source>World</source>
      <translation>世界</translation>
    </message>
    <message>
      <source>World's γ</source>
      <translation>世界的 γ</translation>
    </message>
    <message>
      <source>Worlds</source>
      <translation>世界</translation>
    </message>
    <message>
      <source>Worlds and maps</source>
      <translation>世界和地图</translation>
    </message>
    <message>
      <source>Worst run</source>
      <translation>最差的一次</translation>
    </message>
    <message>
      <source>Write a CSV file with a row for each file</source>
      <translation>写出每个文件一行的 CSV 文件</translation>
    </message>
    <message>
      <source>Wrong</source>
      <translation>错误</translation>
    </message>
    <message>
      <source>Wrong answers, and what they show</source>
      <translation>错误的答案及其说明的问题</translation>
    </message>
    <message>
      <source>Wrong updates: {wrong:,} of {rows:,}.</source>
      <translation>错误的更新：{rows:,} 次中有 {wrong:,} 次。</translation>
    </message>
    <message>
      <source>Wrong updates: {wrong:,} of {rows:,}. Each of {count} causes explains them all, so they cannot be told apart.</source>
      <translation>错误的更新：{rows:,} 次中有 {wrong:,} 次。有 {count} 种原因都能解释全部，因此无法区分。</translation>
    </message>
    <message>
      <source>Wrong updates: {wrong:,} of {rows:,}. This explains them all.</source>
      <translation>错误的更新：{rows:,} 次中有 {wrong:,} 次。这个原因能解释全部。</translation>
    </message>
    <message>
      <source>You added the old value in the bracket, where it is taken away.</source>
      <translation>你在括号里加上了旧值，而那里应当减去。</translation>
    </message>
    <message>
      <source>You added up the next values.</source>
      <translation>你把下一状态的各个价值加在了一起。</translation>
    </message>
    <message>
      <source>You did not discount the estimate.</source>
      <translation>你没有对估计值打折扣。</translation>
    </message>
    <message>
      <source>You did not discount the later rewards.</source>
      <translation>你没有对后面的奖励打折扣。</translation>
    </message>
    <message>
      <source>You did not take the old value away from the target.</source>
      <translation>你没有从目标中减去旧值。</translation>
    </message>
    <message>
      <source>You did not weigh the outcomes by their chances.</source>
      <translation>你没有按概率给各个结果加权。</translation>
    </message>
    <message>
      <source>You discounted the estimate once, and not once a reward.</source>
      <translation>估计值只折扣了一次，而每个奖励都要折扣一次。</translation>
    </message>
    <message>
      <source>You discounted the reward too.</source>
      <translation>你把奖励也打了折扣。</translation>
    </message>
    <message>
      <source>You discounted the reward, and not the next value.</source>
      <translation>你给奖励打了折扣，却没有给下一状态的价值打折扣。</translation>
    </message>
    <message>
      <source>You discounted the rewards in reverse order.</source>
      <translation>你把奖励的折扣顺序弄反了。</translation>
    </message>
    <message>
      <source>You gave α to the old value, and 1 − α to the target.</source>
      <translation>你把 α 给了旧值，把 1 − α 给了目标。</translation>
    </message>
    <message>
      <source>You have gone back. A change made here replaces the later steps.</source>
      <translation>你回到了过去。在这里做的改动会取代之后的步。</translation>
    </message>
    <message>
      <source>You left out the reward.</source>
      <translation>你漏掉了奖励。</translation>
    </message>
    <message>
      <source>You left out α, and went all the way to the target.</source>
      <translation>你漏掉了 α，一步就走到了目标。</translation>
    </message>
    <message>
      <source>You left out γ.</source>
      <translation>你漏掉了 γ。</translation>
    </message>
    <message>
      <source>You moved away from the target: the error is target − old value.</source>
      <translation>你朝背离目标的方向走了：误差是目标 − 旧值。</translation>
    </message>
    <message>
      <source>You multiplied only the reward by α, not the whole bracket.</source>
      <translation>你只把奖励乘了 α，而不是整个括号。</translation>
    </message>
    <message>
      <source>You read the values of the state that was left, not of the next one.</source>
      <translation>你读的是刚离开的状态的价值，而不是下一状态的。</translation>
    </message>
    <message>
      <source>You reversed the reward's sign.</source>
      <translation>你把奖励的符号弄反了。</translation>
    </message>
    <message>
      <source>You stopped the script.</source>
      <translation>你停止了脚本。</translation>
    </message>
    <message>
      <source>You took the best action, as value iteration does.</source>
      <translation>你取了最好的动作，那是价值迭代的做法。</translation>
    </message>
    <message>
      <source>You took the best value from the same table, as Q-learning does.</source>
      <translation>你像 Q 学习那样，从同一张表里取了最大值。</translation>
    </message>
    <message>
      <source>You took the mean, as the evaluation of a random policy does.</source>
      <translation>你取了平均值，那是评估随机策略的做法。</translation>
    </message>
    <message>
      <source>You took the next value away, where it is added.</source>
      <translation>你减去了下一状态的价值，而它应当加上。</translation>
    </message>
    <message>
      <source>You took the other table's best value, not that of the chosen action.</source>
      <translation>你取了另一张表的最大值，而不是所选动作的价值。</translation>
    </message>
    <message>
      <source>You took α of the target, and left out the old value.</source>
      <translation>你取了目标的 α 倍，却漏掉了旧值。</translation>
    </message>
    <message>
      <source>You used a new value, where this sweep reads only the old ones.</source>
      <translation>你用了新价值，而这一轮遍历只读取旧价值。</translation>
    </message>
    <message>
      <source>You used all the rewards up to the end, as Monte Carlo does.</source>
      <translation>你像蒙特卡洛那样，用了直到结束的所有奖励。</translation>
    </message>
    <message>
      <source>You used an old value, where this sweep has already made a new one.</source>
      <translation>你用了旧价值，而这一轮遍历已经算出了新的。</translation>
    </message>
    <message>
      <source>You used one reward and the next value, as a one-step method does.</source>
      <translation>你像单步方法那样，只用了一个奖励和下一个价值。</translation>
    </message>
    <message>
      <source>You used only the first reward, as one step does.</source>
      <translation>你只用了第一个奖励，那是单步方法的做法。</translation>
    </message>
    <message>
      <source>You used only the likeliest outcome.</source>
      <translation>你只用了最可能的结果。</translation>
    </message>
    <message>
      <source>You used the action just taken, in the next state.</source>
      <translation>你在下一状态用了刚执行过的动作。</translation>
    </message>
    <message>
      <source>You used the action that is taken next, as Sarsa does.</source>
      <translation>你用了接下来执行的动作，这是 Sarsa 的做法。</translation>
    </message>
    <message>
      <source>You used the best next action, as Q-learning does.</source>
      <translation>你用了下一状态的最优动作，这是 Q 学习的做法。</translation>
    </message>
    <message>
      <source>You used the lowest of the next values.</source>
      <translation>你用了下一状态中最低的价值。</translation>
    </message>
    <message>
      <source>You used the mean under the policy, as Expected Sarsa does.</source>
      <translation>你用了策略下的期望，这是期望 Sarsa 的做法。</translation>
    </message>
    <message>
      <source>You used the plain mean of the next values.</source>
      <translation>你用了下一状态各价值的简单平均。</translation>
    </message>
    <message>
      <source>You used the reward alone, without the value of the next state.</source>
      <translation>你只用了奖励，没有加上下一状态的价值。</translation>
    </message>
    <message>
      <source>Your answer</source>
      <translation>你的答案</translation>
    </message>
    <message>
      <source>Your own world</source>
      <translation>自定义世界</translation>
    </message>
    <message>
      <source>Your script has {theirs} in {entry}, where the correct update gives {correct}.</source>
      <translation>你的脚本在 {entry} 中得到 {theirs}，而正确的更新应得到 {correct}。</translation>
    </message>
    <message>
      <source>Your table</source>
      <translation>你的价值表</translation>
    </message>
    <message>
      <source>Your table at the end of the log</source>
      <translation>你的价值表（日志结束时）</translation>
    </message>
    <message>
      <source>Your table just before row {row}</source>
      <translation>你的价值表（第 {row} 行之前）</translation>
    </message>
    <message>
      <source>Your target was worked back from your new value.</source>
      <translation>你的目标是由你的新值反推出来的。</translation>
    </message>
    <message>
      <source>Your world</source>
      <translation>你的世界</translation>
    </message>
    <message>
      <source>Your {name}</source>
      <translation>你的 {name}</translation>
    </message>
    <message>
      <source>Yours</source>
      <translation>你的</translation>
    </message>
    <message>
      <source>Zhao's 5x5</source>
      <translation>赵世钰的 5x5</translation>
    </message>
    <message>
      <source>Zoom</source>
      <translation>缩放</translation>
    </message>
    <message>
      <source>Zoom in</source>
      <translation>放大</translation>
    </message>
    <message>
      <source>Zoom out</source>
      <translation>缩小</translation>
    </message>
    <message>
      <source>a cut taken for a terminal</source>
      <translation>把截断当成了终止</translation>
    </message>
    <message>
      <source>a fall taken for a terminal</source>
      <translation>把坠落当成了终止</translation>
    </message>
    <message>
      <source>a fence is two cells side by side, such as [[0, 1], [0, 2]], not {value}</source>
      <translation>栅栏是两个相邻的格子，如 [[0, 1], [0, 2]]，而不是 {value}</translation>
    </message>
    <message>
      <source>a finite number</source>
      <translation>有限的数</translation>
    </message>
    <message>
      <source>a method that is not there</source>
      <translation>缺少某种方法</translation>
    </message>
    <message>
      <source>a new map</source>
      <translation>新地图</translation>
    </message>
    <message>
      <source>a new table for each episode</source>
      <translation>每个回合都新建了价值表</translation>
    </message>
    <message>
      <source>a number</source>
      <translation>数字</translation>
    </message>
    <message>
      <source>a number above {low}, at most {high}</source>
      <translation>大于 {low} 且不超过 {high} 的数</translation>
    </message>
    <message>
      <source>a number from {low} to {high}</source>
      <translation>{low} 到 {high} 之间的数</translation>
    </message>
    <message>
      <source>a random initial table</source>
      <translation>随机初始化的表</translation>
    </message>
    <message>
      <source>a state from 0 to {last}</source>
      <translation>0 到 {last} 之间的状态</translation>
    </message>
    <message>
      <source>a state of this world, such as {name}</source>
      <translation>这个世界的一个状态，如 {name}</translation>
    </message>
    <message>
      <source>a step's own reward left out of its return</source>
      <translation>回报中漏掉了该步自己的奖励</translation>
    </message>
    <message>
      <source>a table of whole numbers</source>
      <translation>价值表是整数类型</translation>
    </message>
    <message>
      <source>a table that starts at unknown values</source>
      <translation>价值表的初始值未知</translation>
    </message>
    <message>
      <source>a table that starts at {initial}</source>
      <translation>价值表的初始值为 {initial}</translation>
    </message>
    <message>
      <source>a terminal's value counted beside its reward</source>
      <translation>除奖励外还算上了终止状态的价值</translation>
    </message>
    <message>
      <source>a tile's name is one letter or digit other than S, not {name}</source>
      <translation>地块的名称是 S 以外的一个字母或数字，而不是 {name}</translation>
    </message>
    <message>
      <source>a whole number</source>
      <translation>整数</translation>
    </message>
    <message>
      <source>a whole number from {low} to {high}</source>
      <translation>{low} 到 {high} 之间的整数</translation>
    </message>
    <message>
      <source>a wrong flag beside a right update</source>
      <translation>更新正确，但标志有误</translation>
    </message>
    <message>
      <source>accumulating</source>
      <translation>累积迹</translation>
    </message>
    <message>
      <source>action</source>
      <translation>动作</translation>
    </message>
    <message>
      <source>after episode {count:,}</source>
      <translation>第 {count:,} 回合之后</translation>
    </message>
    <message>
      <source>after step {count:,}</source>
      <translation>第 {count:,} 步之后</translation>
    </message>
    <message>
      <source>against {name}</source>
      <translation>相对于 {name}</translation>
    </message>
    <message>
      <source>agent changed</source>
      <translation>智能体改变</translation>
    </message>
    <message>
      <source>all it can reach</source>
      <translation>能到达的范围</translation>
    </message>
    <message>
      <source>almost 0</source>
      <translation>近乎 0</translation>
    </message>
    <message>
      <source>an action of this world, such as {name}</source>
      <translation>这个世界的一个动作，如 {name}</translation>
    </message>
    <message>
      <source>an action that is never drawn</source>
      <translation>有一个动作从未被抽到</translation>
    </message>
    <message>
      <source>an action that is never taken</source>
      <translation>有一个动作从未被选择</translation>
    </message>
    <message>
      <source>an episode's first step not learned</source>
      <translation>回合的第一步没有被学习</translation>
    </message>
    <message>
      <source>an episode's last steps never updated</source>
      <translation>回合的最后几步从未更新</translation>
    </message>
    <message>
      <source>an exploring start</source>
      <translation>试探性出发</translation>
    </message>
    <message>
      <source>and queue the steps that lead to its cell</source>
      <translation>并让通向该格的各步入队</translation>
    </message>
    <message>
      <source>and {count:,} more</source>
      <translation>以及另外 {count:,} 个</translation>
    </message>
    <message>
      <source>and {n:,} more</source>
      <translation>另有 {n:,} 个</translation>
    </message>
    <message>
      <source>another entry updated</source>
      <translation>更新了别的表项</translation>
    </message>
    <message>
      <source>another initial value</source>
      <translation>初始值不同</translation>
    </message>
    <message>
      <source>another method</source>
      <translation>另一种方法</translation>
    </message>
    <message>
      <source>another n</source>
      <translation>另一个 n</translation>
    </message>
    <message>
      <source>another α</source>
      <translation>α 不同</translation>
    </message>
    <message>
      <source>another α and γ</source>
      <translation>α 和 γ 都不同</translation>
    </message>
    <message>
      <source>another γ</source>
      <translation>另一个 γ</translation>
    </message>
    <message>
      <source>another ε</source>
      <translation>ε 不同</translation>
    </message>
    <message>
      <source>argmax gives the best action's number. The target needs a value from the table.</source>
      <translation>argmax 给出的是最优动作的编号，而目标需要的是表中的价值。</translation>
    </message>
    <message>
      <source>argmax in place of a value</source>
      <translation>把 argmax 当成了价值</translation>
    </message>
    <message>
      <source>arrows</source>
      <translation>箭头</translation>
    </message>
    <message>
      <source>arrows: the commonest greedy action</source>
      <translation>箭头：最常见的贪心动作</translation>
    </message>
    <message>
      <source>at best {value} on average, exploring</source>
      <translation>探索时平均至多 {value}</translation>
    </message>
    <message>
      <source>at random, and it happened to be a best action</source>
      <translation>随机选择，恰好是最好的动作之一</translation>
    </message>
    <message>
      <source>automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>axes has {count} names, but a state has {parts} parts</source>
      <translation>axes 有 {count} 个名称，但状态有 {parts} 个部分</translation>
    </message>
    <message>
      <source>back to start</source>
      <translation>回起点</translation>
    </message>
    <message>
      <source>best action</source>
      <translation>最佳动作</translation>
    </message>
    <message>
      <source>bootstrapping from a terminal</source>
      <translation>从终止状态自举</translation>
    </message>
    <message>
      <source>by the policy</source>
      <translation>按策略</translation>
    </message>
    <message>
      <source>capital</source>
      <translation>赌资</translation>
    </message>
    <message>
      <source>cars at the first place</source>
      <translation>第一个地点的车数</translation>
    </message>
    <message>
      <source>cars at the second place</source>
      <translation>第二个地点的车数</translation>
    </message>
    <message>
      <source>cars moved</source>
      <translation>移动的车数</translation>
    </message>
    <message>
      <source>cells</source>
      <translation>格子</translation>
    </message>
    <message>
      <source>centre: the better of pick up and drop off</source>
      <translation>中央：接客与送客中较好的一个</translation>
    </message>
    <message>
      <source>chance, next state, reward</source>
      <translation>概率，下一状态，奖励</translation>
    </message>
    <message>
      <source>chances…</source>
      <translation>概率…</translation>
    </message>
    <message>
      <source>cliff</source>
      <translation>悬崖</translation>
    </message>
    <message>
      <source>coarse</source>
      <translation>粗略</translation>
    </message>
    <message>
      <source>column</source>
      <translation>列</translation>
    </message>
    <message>
      <source>dealer</source>
      <translation>庄家</translation>
    </message>
    <message>
      <source>destination</source>
      <translation>目的地</translation>
    </message>
    <message>
      <source>diverged</source>
      <translation>已发散</translation>
    </message>
    <message>
      <source>does not settle</source>
      <translation>不会稳定</translation>
    </message>
    <message>
      <source>down</source>
      <translation>下</translation>
    </message>
    <message>
      <source>down-left</source>
      <translation>左下</translation>
    </message>
    <message>
      <source>down-right</source>
      <translation>右下</translation>
    </message>
    <message>
      <source>drop off</source>
      <translation>送客</translation>
    </message>
    <message>
      <source>each episode</source>
      <translation>每个回合</translation>
    </message>
    <message>
      <source>each point is after {length}</source>
      <translation>每个点是 {length}之后的值</translation>
    </message>
    <message>
      <source>each point is the mean of all {length}</source>
      <translation>每个点是全部 {length}的平均</translation>
    </message>
    <message>
      <source>each-episode</source>
      <translation>每回合</translation>
    </message>
    <message>
      <source>each-step</source>
      <translation>每步</translation>
    </message>
    <message>
      <source>each: {outcome}</source>
      <translation>每个：{outcome}</translation>
    </message>
    <message>
      <source>ends</source>
      <translation>结束</translation>
    </message>
    <message>
      <source>ends the episode</source>
      <translation>结束</translation>
    </message>
    <message>
      <source>episode</source>
      <translation>回合</translation>
    </message>
    <message>
      <source>episodes</source>
      <translation>回合</translation>
    </message>
    <message>
      <source>episodes: {n:,}, steps: {steps:,}</source>
      <translation>回合数：{n:,}，步数：{steps:,}</translation>
    </message>
    <message>
      <source>epsilon-greedy</source>
      <translation>ε-贪心</translation>
    </message>
    <message>
      <source>every</source>
      <translation>每次</translation>
    </message>
    <message>
      <source>every visit</source>
      <translation>每次访问</translation>
    </message>
    <message>
      <source>exact</source>
      <translation>精确值</translation>
    </message>
    <message>
      <source>exact {value}</source>
      <translation>精确值 {value}</translation>
    </message>
    <message>
      <source>exit that pays {reward}</source>
      <translation>奖励为 {reward} 的出口</translation>
    </message>
    <message>
      <source>exploring</source>
      <translation>探索</translation>
    </message>
    <message>
      <source>first</source>
      <translation>首次</translation>
    </message>
    <message>
      <source>first visits</source>
      <translation>首次访问</translation>
    </message>
    <message>
      <source>first visits to states, not to pairs</source>
      <translation>按状态而不是按状态-动作对判断首次访问</translation>
    </message>
    <message>
      <source>floor</source>
      <translation>空地</translation>
    </message>
    <message>
      <source>from</source>
      <translation>起点</translation>
    </message>
    <message>
      <source>from the log</source>
      <translation>来自日志</translation>
    </message>
    <message>
      <source>from {low} to {high}</source>
      <translation>从 {low} 到 {high}</translation>
    </message>
    <message>
      <source>full</source>
      <translation>完全</translation>
    </message>
    <message>
      <source>given</source>
      <translation>给定</translation>
    </message>
    <message>
      <source>goal</source>
      <translation>终点</translation>
    </message>
    <message>
      <source>goal too far</source>
      <translation>终点太远</translation>
    </message>
    <message>
      <source>going {action} from state {state} gives {possible}, not {logged}</source>
      <translation>在状态 {state} 执行“{action}”会得到{possible}，而不是{logged}</translation>
    </message>
    <message>
      <source>greedy</source>
      <translation>贪心</translation>
    </message>
    <message>
      <source>greedy action</source>
      <translation>贪心动作</translation>
    </message>
    <message>
      <source>greedy for these values, not the policy evaluated</source>
      <translation>对这些价值贪心的动作，并非被评估的策略</translation>
    </message>
    <message>
      <source>greedy, one of a tie</source>
      <translation>贪心，并列之一</translation>
    </message>
    <message>
      <source>gridlab can check only a table of means that is kept up to date.</source>
      <translation>gridlab 只能检查持续更新的平均值表。</translation>
    </message>
    <message>
      <source>gridlab cannot check {method} from a script.</source>
      <translation>gridlab 无法根据脚本检查 {method}。</translation>
    </message>
    <message>
      <source>gridlab cannot tell which bin each step was in. Keep the bin in a variable named state, and index {name} with it.</source>
      <translation>gridlab 无法判断每一步在哪个区间。请把区间存入名为 state 的变量，并用它作为 {name} 的下标。</translation>
    </message>
    <message>
      <source>gridlab checks a learner that you wrote, in the open world. Drop one of these here:</source>
      <translation>gridlab 会在当前世界中检查你自己写的学习程序。请把以下任意一种拖到这里：</translation>
    </message>
    <message>
      <source>gridlab may have misread which row stands for which state. Index it by state.</source>
      <translation>gridlab 可能误读了哪一行对应哪个状态。请直接用状态作表的索引。</translation>
    </message>
    <message>
      <source>gridlab stopped before they were saved ({when}). What you neither restore nor discard is offered again at the next start.</source>
      <translation>gridlab 在保存这些修改之前退出了（{when}）。既不恢复也不丢弃的内容，下次启动时会再次询问。</translation>
    </message>
    <message>
      <source>gridlab {version}: a laboratory for tabular reinforcement learning.

Its methods and symbols follow Sutton &amp; Barto, Reinforcement Learning: An Introduction, second edition. The Chinese translation is model-written.</source>
      <translation>gridlab {version}：表格型强化学习实验室。

方法与符号遵循 Sutton 和 Barto 的《强化学习》第二版。中文翻译由模型撰写。</translation>
    </message>
    <message>
      <source>gridlab's own</source>
      <translation>gridlab 自带的</translation>
    </message>
    <message>
      <source>hardly ever reached</source>
      <translation>几乎没到过</translation>
    </message>
    <message>
      <source>heads must be from 0 to 1, not {value}</source>
      <translation>heads 须在 0 到 1 之间，而不是 {value}</translation>
    </message>
    <message>
      <source>height</source>
      <translation>高</translation>
    </message>
    <message>
      <source>hole</source>
      <translation>冰洞</translation>
    </message>
    <message>
      <source>in File &gt; Check my work</source>
      <translation>在“文件 &gt; 检查我的作业”中</translation>
    </message>
    <message>
      <source>in File &gt; Watch my script</source>
      <translation>在“文件 &gt; 观察我的脚本”中</translation>
    </message>
    <message>
      <source>in blocks of {count:,} episodes</source>
      <translation>每 {count:,} 回合取平均</translation>
    </message>
    <message>
      <source>in the Python tab</source>
      <translation>在“Python”标签页中</translation>
    </message>
    <message>
      <source>in the main window</source>
      <translation>在主窗口中</translation>
    </message>
    <message>
      <source>in the taxi</source>
      <translation>在车上</translation>
    </message>
    <message>
      <source>in-place</source>
      <translation>就地</translation>
    </message>
    <message>
      <source>it begins in state {state}, but the row before ended in state {before}</source>
      <translation>它从状态 {state} 开始，但上一行结束于状态 {before}</translation>
    </message>
    <message>
      <source>it has fewer cells than the header row</source>
      <translation>单元格比表头少</translation>
    </message>
    <message>
      <source>it has more cells than the header row</source>
      <translation>单元格比表头多</translation>
    </message>
    <message>
      <source>jumps to ({row},{column})</source>
      <translation>跳到 ({row},{column})</translation>
    </message>
    <message>
      <source>just learned</source>
      <translation>刚学到的</translation>
    </message>
    <message>
      <source>kind must be "map" or "curve", not {value}</source>
      <translation>kind 须为 "map" 或 "curve"，而不是 {value}</translation>
    </message>
    <message>
      <source>leads to the loop</source>
      <translation>通向该循环</translation>
    </message>
    <message>
      <source>left</source>
      <translation>左</translation>
    </message>
    <message>
      <source>likeliest route</source>
      <translation>最可能的路线</translation>
    </message>
    <message>
      <source>max in place of A′</source>
      <translation>该用 A′ 却用了 max</translation>
    </message>
    <message>
      <source>max in place of the expectation</source>
      <translation>该用期望却用了 max</translation>
    </message>
    <message>
      <source>mean of the last {n:,}</source>
      <translation>最近 {n:,} 个的平均</translation>
    </message>
    <message>
      <source>mean of {runs:,} runs, 95% confidence</source>
      <translation>{runs:,} 次运行的平均，95% 置信区间</translation>
    </message>
    <message>
      <source>min in place of max</source>
      <translation>用 min 代替了 max</translation>
    </message>
    <message>
      <source>must be "end", "start" or [row, column], not {value}</source>
      <translation>必须是 "end"、"start" 或 [行, 列]，而不是 {value}</translation>
    </message>
    <message>
      <source>must be a list of [state, probability], not {value}</source>
      <translation>须是 [状态, 概率] 的列表，而不是 {value}</translation>
    </message>
    <message>
      <source>must be rows of text, not {value}</source>
      <translation>必须是若干行文本，而不是 {value}</translation>
    </message>
    <message>
      <source>must name each of these once: {names}</source>
      <translation>须把这些各写一次：{names}</translation>
    </message>
    <message>
      <source>n counts the entry's visits, with this one.</source>
      <translation>n 是该项的访问次数，包括这一次。</translation>
    </message>
    <message>
      <source>n times: update a remembered step, drawn at random</source>
      <translation>重复 n 次：随机抽取记忆中的一步来更新</translation>
    </message>
    <message>
      <source>n times: update any action of a known cell, with R + κ √τ</source>
      <translation>重复 n 次：用 R + κ √τ 更新已知格子的任一动作</translation>
    </message>
    <message>
      <source>n times: update the most urgent step in the queue,</source>
      <translation>重复 n 次：更新队列中最紧迫的一步，</translation>
    </message>
    <message>
      <source>n-step Sarsa</source>
      <translation>n 步 Sarsa</translation>
    </message>
    <message>
      <source>n-step TD</source>
      <translation>n 步时序差分</translation>
    </message>
    <message>
      <source>n-step TD with n = 1: the simplest TD method.</source>
      <translation>n = 1 的 n 步 TD：最简单的 TD 方法。</translation>
    </message>
    <message>
      <source>never ends</source>
      <translation>永不结束</translation>
    </message>
    <message>
      <source>never reached</source>
      <translation>从未到过</translation>
    </message>
    <message>
      <source>next state</source>
      <translation>下一状态</translation>
    </message>
    <message>
      <source>no</source>
      <translation>无</translation>
    </message>
    <message>
      <source>no answer</source>
      <translation>没有答案</translation>
    </message>
    <message>
      <source>no exploring</source>
      <translation>没有探索</translation>
    </message>
    <message>
      <source>no limit</source>
      <translation>没有极限</translation>
    </message>
    <message>
      <source>not optimal</source>
      <translation>不是最优</translation>
    </message>
    <message>
      <source>nothing learned from episodes of fewer than n steps</source>
      <translation>不足 n 步的回合什么也没学</translation>
    </message>
    <message>
      <source>off</source>
      <translation>关</translation>
    </message>
    <message>
      <source>on an arrow: chance, reward</source>
      <translation>箭头上：概率，奖励</translation>
    </message>
    <message>
      <source>on an arrow: reward</source>
      <translation>箭头上：奖励</translation>
    </message>
    <message>
      <source>one run</source>
      <translation>一次运行</translation>
    </message>
    <message>
      <source>only an action's last outcome, with = for +=</source>
      <translation>把 += 写成 =，只算了动作的最后一种结果</translation>
    </message>
    <message>
      <source>only an episode's first step learned</source>
      <translation>只学习了回合的第一步</translation>
    </message>
    <message>
      <source>only an episode's last step learned</source>
      <translation>只学习了回合的最后一步</translation>
    </message>
    <message>
      <source>only steps with a reward learned</source>
      <translation>只学习了有奖励的步</translation>
    </message>
    <message>
      <source>open it, then press Use the open world</source>
      <translation>先打开它，再按“使用已打开的世界”</translation>
    </message>
    <message>
      <source>optimal</source>
      <translation>最优</translation>
    </message>
    <message>
      <source>optimal {value}</source>
      <translation>最优 {value}</translation>
    </message>
    <message>
      <source>order must name each action once, as in {example}, not {value}</source>
      <translation>order 必须把每个动作各列一次，例如 {example}，而不是 {value}</translation>
    </message>
    <message>
      <source>other fences</source>
      <translation>不同的栅栏</translation>
    </message>
    <message>
      <source>other tiles</source>
      <translation>其他格子</translation>
    </message>
    <message>
      <source>other visits than were asked for</source>
      <translation>计入的访问与要求的不同</translation>
    </message>
    <message>
      <source>other wind</source>
      <translation>其他风力</translation>
    </message>
    <message>
      <source>over {runs:,} seeds</source>
      <translation>基于 {runs:,} 个种子</translation>
    </message>
    <message>
      <source>page {n}</source>
      <translation>第 {n} 页</translation>
    </message>
    <message>
      <source>part {number}</source>
      <translation>第 {number} 部分</translation>
    </message>
    <message>
      <source>passenger</source>
      <translation>乘客</translation>
    </message>
    <message>
      <source>passenger in the taxi</source>
      <translation>乘客在车上</translation>
    </message>
    <message>
      <source>pick up</source>
      <translation>接客</translation>
    </message>
    <message>
      <source>policy has {value} at row {row}, column {column}. Use {arrows} or a dot.</source>
      <translation>policy 在第 {row} 行第 {column} 列是 {value}。请使用 {arrows} 或一个点。</translation>
    </message>
    <message>
      <source>policy in state {state} must be probabilities of its actions that add up to 1</source>
      <translation>策略在状态 {state} 须是其各动作的概率，且和为 1</translation>
    </message>
    <message>
      <source>policy must be random, optimal, arrows, or a table of {states} states by {actions} actions</source>
      <translation>policy 必须是 random、optimal、箭头图，或 {states} 个状态 × {actions} 个动作的表</translation>
    </message>
    <message>
      <source>policy must be random, optimal, chances such as {example}, or a CSV file, not {value}</source>
      <translation>policy 须是 random、optimal、如 {example} 的概率或 CSV 文件，而不是 {value}</translation>
    </message>
    <message>
      <source>policy must be random, optimal, or {rows} rows of {columns} arrows, not {value}</source>
      <translation>policy 必须是 random、optimal，或 {rows} 行、每行 {columns} 个的箭头，而不是 {value}</translation>
    </message>
    <message>
      <source>policy {n}</source>
      <translation>策略 {n}</translation>
    </message>
    <message>
      <source>powers of γ counted from the episode's start</source>
      <translation>γ 的幂从回合开头算起</translation>
    </message>
    <message>
      <source>q(s,a) ← Σ p(s′,r|s,a) [r + γ V(s′)], for each a</source>
      <translation>对每个 a：q(s,a) ← Σ p(s′,r|s,a) [r + γ V(s′)]</translation>
    </message>
    <message>
      <source>random</source>
      <translation>随机</translation>
    </message>
    <message>
      <source>replacing</source>
      <translation>替换迹</translation>
    </message>
    <message>
      <source>right</source>
      <translation>右</translation>
    </message>
    <message>
      <source>route: where the commonest greedy actions lead</source>
      <translation>路线：最常见的贪心动作所走的路</translation>
    </message>
    <message>
      <source>row</source>
      <translation>行</translation>
    </message>
    <message>
      <source>runs: {runs:,}, each of {length}</source>
      <translation>运行 {runs:,} 次，每次 {length}</translation>
    </message>
    <message>
      <source>seed {seed}</source>
      <translation>种子 {seed}</translation>
    </message>
    <message>
      <source>slip must be 0 when moves is "line": there is no side to slip to</source>
      <translation>moves 为 "line" 时 slip 必须为 0：没有可以滑向的侧面</translation>
    </message>
    <message>
      <source>softmax</source>
      <translation>softmax</translation>
    </message>
    <message>
      <source>some arrows are left out</source>
      <translation>省略了部分箭头</translation>
    </message>
    <message>
      <source>stake</source>
      <translation>下注</translation>
    </message>
    <message>
      <source>start</source>
      <translation>起点</translation>
    </message>
    <message>
      <source>state</source>
      <translation>状态</translation>
    </message>
    <message>
      <source>state {state}</source>
      <translation>状态 {state}</translation>
    </message>
    <message>
      <source>state {state} at {cell}</source>
      <translation>{cell} 处的状态 {state}</translation>
    </message>
    <message>
      <source>state {state} has no action {action}</source>
      <translation>状态 {state} 没有动作 {action}</translation>
    </message>
    <message>
      <source>state {state} with reward {reward}</source>
      <translation>状态 {state}（奖励 {reward}）</translation>
    </message>
    <message>
      <source>states</source>
      <translation>状态</translation>
    </message>
    <message>
      <source>stay</source>
      <translation>停留</translation>
    </message>
    <message>
      <source>step</source>
      <translation>步</translation>
    </message>
    <message>
      <source>steps</source>
      <translation>步</translation>
    </message>
    <message>
      <source>steps in the target</source>
      <translation>目标所含的步</translation>
    </message>
    <message>
      <source>sum</source>
      <translation>点数和</translation>
    </message>
    <message>
      <source>sweep {n:,}</source>
      <translation>第 {n:,} 轮</translation>
    </message>
    <message>
      <source>sweeps: {n:,}</source>
      <translation>遍历次数：{n:,}</translation>
    </message>
    <message>
      <source>symbols must be like %=wall,P=start, not {value}. A symbol can be a number, for an exit that pays it, or one of: {meanings}.</source>
      <translation>symbols 应形如 %=wall,P=start，而不是 {value}。符号可以表示一个数（给出该奖励的出口），或以下之一：{meanings}。</translation>
    </message>
    <message>
      <source>synchronous</source>
      <translation>同步</translation>
    </message>
    <message>
      <source>takes a worse action</source>
      <translation>选了较差的动作</translation>
    </message>
    <message>
      <source>target ← R + γ Q(S′,A′)</source>
      <translation>目标 ← R + γ Q(S′,A′)</translation>
    </message>
    <message>
      <source>target ← R + γ Q₂(S′, argmax Q₁(S′,·))</source>
      <translation>目标 ← R + γ Q₂(S′, argmax Q₁(S′,·))</translation>
    </message>
    <message>
      <source>target ← R + γ V(S′)</source>
      <translation>目标 ← R + γ V(S′)</translation>
    </message>
    <message>
      <source>target ← R + γ max Q(S′,·)</source>
      <translation>目标 ← R + γ max Q(S′,·)</translation>
    </message>
    <message>
      <source>target ← R + γ Σ π(a|S′) Q(S′,a)</source>
      <translation>目标 ← R + γ Σ π(a|S′) Q(S′,a)</translation>
    </message>
    <message>
      <source>tends to {value} while exploring</source>
      <translation>探索时趋向 {value}</translation>
    </message>
    <message>
      <source>the action chosen for the state before</source>
      <translation>按上一状态选择了动作</translation>
    </message>
    <message>
      <source>the action really chosen, {arrow} ({value})</source>
      <translation>实际选中的动作 {arrow}（{value}）</translation>
    </message>
    <message>
      <source>the actions' values added up</source>
      <translation>把各动作的价值加了起来</translation>
    </message>
    <message>
      <source>the agent never acts in state {state}</source>
      <translation>智能体从不在状态 {state} 行动</translation>
    </message>
    <message>
      <source>the best action's share of ε left out</source>
      <translation>漏掉了最优动作分到的那份 ε</translation>
    </message>
    <message>
      <source>the best action, {arrow} ({value})</source>
      <translation>最好的动作 {arrow}（{value}）</translation>
    </message>
    <message>
      <source>the best any policy can do (q*, only for comparison)</source>
      <translation>任何策略的最好水平（q*，仅供对照）</translation>
    </message>
    <message>
      <source>the best it can do (q*)</source>
      <translation>它的最好水平（q*）</translation>
    </message>
    <message>
      <source>the best it can do (v*)</source>
      <translation>它的最好水平（v*）</translation>
    </message>
    <message>
      <source>the best it can do while exploring (ε-greedy)</source>
      <translation>边探索边行动的最好水平（ε-贪心）</translation>
    </message>
    <message>
      <source>the better reward</source>
      <translation>更好的奖励</translation>
    </message>
    <message>
      <source>the bracket lost, so that α multiplies only R</source>
      <translation>漏了括号，α 只乘了 R</translation>
    </message>
    <message>
      <source>the chance on the next value alone</source>
      <translation>概率只乘在了下一价值上</translation>
    </message>
    <message>
      <source>the chance on the reward alone</source>
      <translation>概率只乘在了奖励上</translation>
    </message>
    <message>
      <source>the chances left out</source>
      <translation>漏掉了概率</translation>
    </message>
    <message>
      <source>the discounts in reverse order</source>
      <translation>折扣的顺序反了</translation>
    </message>
    <message>
      <source>the end</source>
      <translation>终止</translation>
    </message>
    <message>
      <source>the end in state {state} with reward {reward}</source>
      <translation>终止状态 {state}（奖励 {reward}）</translation>
    </message>
    <message>
      <source>the episode ended</source>
      <translation>回合结束</translation>
    </message>
    <message>
      <source>the episode's total in place of the reward</source>
      <translation>把回合的累计奖励当成了奖励</translation>
    </message>
    <message>
      <source>the error's sign reversed</source>
      <translation>误差的符号反了</translation>
    </message>
    <message>
      <source>the expectation in place of A′</source>
      <translation>该用 A′ 却用了期望</translation>
    </message>
    <message>
      <source>the expectation in place of max</source>
      <translation>该用 max 却用了期望</translation>
    </message>
    <message>
      <source>the first reward discounted too</source>
      <translation>第一个奖励也打了折扣</translation>
    </message>
    <message>
      <source>the first {count} curves</source>
      <translation>前 {count} 条曲线</translation>
    </message>
    <message>
      <source>the given policy</source>
      <translation>给定策略</translation>
    </message>
    <message>
      <source>the given policy's values (vπ, only for comparison)</source>
      <translation>给定策略的价值（vπ，仅供对照）</translation>
    </message>
    <message>
      <source>the given world</source>
      <translation>给定的世界</translation>
    </message>
    <message>
      <source>the last reward left out of the sum</source>
      <translation>求和时漏掉了最后一个奖励</translation>
    </message>
    <message>
      <source>the last reward masked with the value of S′</source>
      <translation>最后的奖励连同 S′ 的价值一起被去掉了</translation>
    </message>
    <message>
      <source>the last visit in place of the first</source>
      <translation>用最后一次访问代替了首次访问</translation>
    </message>
    <message>
      <source>the lowest Q(S′,·), with min</source>
      <translation>用了最低的 Q(S′,·)</translation>
    </message>
    <message>
      <source>the mean of the actions in place of max</source>
      <translation>用各动作的平均值代替了 max</translation>
    </message>
    <message>
      <source>the mean of {n:,} others</source>
      <translation>其余 {n:,} 个的平均</translation>
    </message>
    <message>
      <source>the optimal policy</source>
      <translation>最优策略</translation>
    </message>
    <message>
      <source>the plain mean of Q(S′,·)</source>
      <translation>用了 Q(S′,·) 的简单平均</translation>
    </message>
    <message>
      <source>the policy evaluated</source>
      <translation>被评估的策略</translation>
    </message>
    <message>
      <source>the policy so far</source>
      <translation>当前的策略</translation>
    </message>
    <message>
      <source>the policy's average ({value})</source>
      <translation>策略下的平均值（{value}）</translation>
    </message>
    <message>
      <source>the policy's true values (vπ)</source>
      <translation>策略的真实价值（vπ）</translation>
    </message>
    <message>
      <source>the random policy</source>
      <translation>随机策略</translation>
    </message>
    <message>
      <source>the reward discounted too</source>
      <translation>奖励也被打了折扣</translation>
    </message>
    <message>
      <source>the reward in place of the return</source>
      <translation>用奖励代替了回报</translation>
    </message>
    <message>
      <source>the reward left out</source>
      <translation>漏掉了奖励</translation>
    </message>
    <message>
      <source>the reward outside the bracket of α</source>
      <translation>奖励在 α 的括号之外</translation>
    </message>
    <message>
      <source>the reward's sign reversed</source>
      <translation>奖励的符号反了</translation>
    </message>
    <message>
      <source>the rewards before a step in place of those after it</source>
      <translation>用了某一步之前而不是之后的奖励</translation>
    </message>
    <message>
      <source>the rewards not discounted</source>
      <translation>奖励没有打折扣</translation>
    </message>
    <message>
      <source>the same rules</source>
      <translation>相同的规则</translation>
    </message>
    <message>
      <source>the step into a terminal not learned</source>
      <translation>没有学习进入终止状态的一步</translation>
    </message>
    <message>
      <source>the sum of Q(S′,·)</source>
      <translation>用了 Q(S′,·) 的总和</translation>
    </message>
    <message>
      <source>the table never updated</source>
      <translation>价值表从未更新</translation>
    </message>
    <message>
      <source>the target not multiplied by α</source>
      <translation>目标没有乘以 α</translation>
    </message>
    <message>
      <source>the test against ε reversed</source>
      <translation>与 ε 的比较写反了</translation>
    </message>
    <message>
      <source>the test for the end reversed</source>
      <translation>对回合结束的判断写反了</translation>
    </message>
    <message>
      <source>the value after the n rewards left out</source>
      <translation>漏掉了 n 个奖励之后的价值</translation>
    </message>
    <message>
      <source>the value of S′ left out</source>
      <translation>漏掉了 S′ 的价值</translation>
    </message>
    <message>
      <source>the value of S′ outside the bracket of α</source>
      <translation>S′ 的价值在 α 的括号之外</translation>
    </message>
    <message>
      <source>the value of S′ subtracted</source>
      <translation>S′ 的价值被减去了</translation>
    </message>
    <message>
      <source>the values of S in place of those of S′</source>
      <translation>用了 S 的价值而不是 S′ 的</translation>
    </message>
    <message>
      <source>the whole episode's return for every step</source>
      <translation>每一步都用了整个回合的回报</translation>
    </message>
    <message>
      <source>the world changes</source>
      <translation>世界变化</translation>
    </message>
    <message>
      <source>the world changes (median)</source>
      <translation>世界变化（中位数）</translation>
    </message>
    <message>
      <source>the worst action taken for the best</source>
      <translation>把最差的动作当成了最优的</translation>
    </message>
    <message>
      <source>the {n:,} others as one:</source>
      <translation>其余 {n:,} 个合为一项：</translation>
    </message>
    <message>
      <source>to</source>
      <translation>终点</translation>
    </message>
    <message>
      <source>to start</source>
      <translation>回起点</translation>
    </message>
    <message>
      <source>too long</source>
      <translation>回合过长</translation>
    </message>
    <message>
      <source>transitions must be a list of rows, not {value}</source>
      <translation>transitions 须是由行组成的列表，而不是 {value}</translation>
    </message>
    <message>
      <source>true or false</source>
      <translation>true 或 false</translation>
    </message>
    <message>
      <source>under Action order</source>
      <translation>在“动作顺序”中</translation>
    </message>
    <message>
      <source>under Meant as</source>
      <translation>在“应为”中</translation>
    </message>
    <message>
      <source>under Method</source>
      <translation>在“方法”中</translation>
    </message>
    <message>
      <source>under Step function</source>
      <translation>在“步函数”下</translation>
    </message>
    <message>
      <source>under Table</source>
      <translation>在“表”中</translation>
    </message>
    <message>
      <source>under What it should be</source>
      <translation>在“作业的要求”中</translation>
    </message>
    <message>
      <source>undiscounted</source>
      <translation>（未折扣）</translation>
    </message>
    <message>
      <source>untried</source>
      <translation>未尝试</translation>
    </message>
    <message>
      <source>untried action</source>
      <translation>未尝试的动作</translation>
    </message>
    <message>
      <source>up</source>
      <translation>上</translation>
    </message>
    <message>
      <source>up-left</source>
      <translation>左上</translation>
    </message>
    <message>
      <source>up-right</source>
      <translation>右上</translation>
    </message>
    <message>
      <source>usable ace</source>
      <translation>可用的 A</translation>
    </message>
    <message>
      <source>value −∞</source>
      <translation>价值为 −∞</translation>
    </message>
    <message>
      <source>value ∞</source>
      <translation>价值为 ∞</translation>
    </message>
    <message>
      <source>values: the mean over runs</source>
      <translation>价值：各次运行的平均</translation>
    </message>
    <message>
      <source>visited, not learned</source>
      <translation>到过，但没学到</translation>
    </message>
    <message>
      <source>visits counted for the state, not for the pair</source>
      <translation>按状态而不是按状态-动作对统计访问次数</translation>
    </message>
    <message>
      <source>wall</source>
      <translation>墙</translation>
    </message>
    <message>
      <source>width</source>
      <translation>宽</translation>
    </message>
    <message>
      <source>wind</source>
      <translation>风</translation>
    </message>
    <message>
      <source>wind has {count} numbers, but the map has {width} columns</source>
      <translation>wind 有 {count} 个数，但地图有 {width} 列</translation>
    </message>
    <message>
      <source>wind, with gusts</source>
      <translation>风（有阵风）</translation>
    </message>
    <message>
      <source>with exact values,</source>
      <translation>价值精确时，</translation>
    </message>
    <message>
      <source>with exact values, {value} while exploring</source>
      <translation>价值精确时，探索下为 {value}</translation>
    </message>
    <message>
      <source>within {steps:,} steps</source>
      <translation>{steps:,} 步以内</translation>
    </message>
    <message>
      <source>world changed</source>
      <translation>世界改变</translation>
    </message>
    <message>
      <source>wrong action</source>
      <translation>错误的动作</translation>
    </message>
    <message>
      <source>wrong action (zoom in for marks)</source>
      <translation>动作错误（放大可见标记）</translation>
    </message>
    <message>
      <source>x axis</source>
      <translation>横轴</translation>
    </message>
    <message>
      <source>y axis</source>
      <translation>纵轴</translation>
    </message>
    <message>
      <source>yes</source>
      <translation>有</translation>
    </message>
    <message>
      <source>your choice</source>
      <translation>你的选择</translation>
    </message>
    <message>
      <source>{agent} earns the most in all.</source>
      <translation>{agent} 的总奖励最高。</translation>
    </message>
    <message>
      <source>{agent}: bias²</source>
      <translation>{agent}：偏差²</translation>
    </message>
    <message>
      <source>{agent}: variance</source>
      <translation>{agent}：方差</translation>
    </message>
    <message>
      <source>{algorithm} cannot learn from a log: it needs the probability with which each action was chosen, and a log does not hold that</source>
      <translation>{algorithm} 不能从日志学习：它需要每个动作被选中的概率，而日志中没有</translation>
    </message>
    <message>
      <source>{algorithm} has no parameter {key}. It has: {names}.</source>
      <translation>{algorithm} 没有参数 {key}。它的参数有：{names}。</translation>
    </message>
    <message>
      <source>{algorithm} learns no Q-table. Name a control method.</source>
      <translation>{algorithm} 不学习 Q 表，请指定一种控制方法。</translation>
    </message>
    <message>
      <source>{arrows}, and its value</source>
      <translation>{arrows}及其价值</translation>
    </message>
    <message>
      <source>{arrows}, with all ties</source>
      <translation>{arrows}，含所有并列</translation>
    </message>
    <message>
      <source>{arrows}: larger is likelier</source>
      <translation>{arrows}：越大越可能</translation>
    </message>
    <message>
      <source>{arrows}: longer is likelier</source>
      <translation>{arrows}：越长越可能</translation>
    </message>
    <message>
      <source>{arrows}: thicker is likelier</source>
      <translation>{arrows}：越粗越可能</translation>
    </message>
    <message>
      <source>{bold} takes the edge, and {careful} keeps away from it: their greedy policies are worth {first} and {second}.</source>
      <translation>{bold} 贴着边缘走，{careful} 则远离边缘：它们的贪心策略价值分别是 {first} 和 {second}。</translation>
    </message>
    <message>
      <source>{cells} and {count:,} more</source>
      <translation>{cells} 及另外 {count:,} 个</translation>
    </message>
    <message>
      <source>{cell} looks one step ahead with each action, and takes the best.</source>
      <translation>{cell} 用每个动作向前看一步，取其中最好的。</translation>
    </message>
    <message>
      <source>{cell}, the end</source>
      <translation>{cell}，终止</translation>
    </message>
    <message>
      <source>{column} is blank</source>
      <translation>{column}为空</translation>
    </message>
    <message>
      <source>{count:,} diverged and left out</source>
      <translation>{count:,} 次发散，未计入</translation>
    </message>
    <message>
      <source>{count:,} steps</source>
      <translation>{count:,} 步</translation>
    </message>
    <message>
      <source>{count} episodes</source>
      <translation>{count} 个回合</translation>
    </message>
    <message>
      <source>{count} more</source>
      <translation>另外 {count} 列</translation>
    </message>
    <message>
      <source>{cut:,} of its {episodes:,} episodes were cut at {limit:,} steps, before they could end. The best route takes {steps}.</source>
      <translation>{episodes:,} 个回合中有 {cut:,} 个还没结束就在第 {limit:,} 步被截断。最优路线需要 {steps} 步。</translation>
    </message>
    <message>
      <source>{done:,} of {total:,} runs</source>
      <translation>已运行 {done:,} / {total:,} 次</translation>
    </message>
    <message>
      <source>{entry} (untried)</source>
      <translation>{entry}（未尝试）</translation>
    </message>
    <message>
      <source>{entry} is {value}. With this world's rewards and γ = {gamma}, {method} can never make it that. Such entries: {count:,}.</source>
      <translation>{entry} 是 {value}。在这个世界的奖励和 γ = {gamma} 下，{method} 不可能得到这个值。这样的项有 {count:,} 个。</translation>
    </message>
    <message>
      <source>{entry} learns from the last {n} rewards.</source>
      <translation>{entry} 从最近的 {n} 个奖励中学习。</translation>
    </message>
    <message>
      <source>{inches} inches, {cm} cm</source>
      <translation>{inches} 英寸，{cm} 厘米</translation>
    </message>
    <message>
      <source>{index} of {count}</source>
      <translation>{index} / {count}</translation>
    </message>
    <message>
      <source>{key} has no effect until {other} is changed</source>
      <translation>先修改 {other}，{key} 才会起作用</translation>
    </message>
    <message>
      <source>{key} is given twice</source>
      <translation>{key} 重复出现</translation>
    </message>
    <message>
      <source>{key} is longer than {max_length} characters</source>
      <translation>{key} 超过了 {max_length} 个字符</translation>
    </message>
    <message>
      <source>{key} is missing</source>
      <translation>缺少 {key}</translation>
    </message>
    <message>
      <source>{key} is not a parameter of {names}</source>
      <translation>{key} 不是 {names} 的参数</translation>
    </message>
    <message>
      <source>{key} is swept twice</source>
      <translation>{key} 被扫描了两次</translation>
    </message>
    <message>
      <source>{key} must be a finite number, not {input}</source>
      <translation>{key} 必须是有限的数，而不是 {input}</translation>
    </message>
    <message>
      <source>{key} must be a list in square brackets, not {input}</source>
      <translation>{key} 必须是方括号括起的列表，而不是 {input}</translation>
    </message>
    <message>
      <source>{key} must be a number, not {input}</source>
      <translation>{key} 必须是数字，而不是 {input}</translation>
    </message>
    <message>
      <source>{key} must be a table, not {input}</source>
      <translation>{key} 必须是一个表，而不是 {input}</translation>
    </message>
    <message>
      <source>{key} must be a whole number from 0 to {most:,}, not {value}</source>
      <translation>{key} 必须是 0 到 {most:,} 之间的整数，而不是 {value}</translation>
    </message>
    <message>
      <source>{key} must be a whole number, not {input}</source>
      <translation>{key} 必须是整数，而不是 {input}</translation>
    </message>
    <message>
      <source>{key} must be an array of numbers</source>
      <translation>{key} 须是数字数组</translation>
    </message>
    <message>
      <source>{key} must be at least {ge:g}, not {input}</source>
      <translation>{key} 不能小于 {ge:g}，而现在是 {input}</translation>
    </message>
    <message>
      <source>{key} must be at most {le:g}, not {input}</source>
      <translation>{key} 不能大于 {le:g}，而现在是 {input}</translation>
    </message>
    <message>
      <source>{key} must be text in quotes, not {input}</source>
      <translation>{key} 必须是带引号的文本，而不是 {input}</translation>
    </message>
    <message>
      <source>{key} must be true or false, not {input}</source>
      <translation>{key} 必须是 true 或 false，而不是 {input}</translation>
    </message>
    <message>
      <source>{key} must be two numbers, as in {example}</source>
      <translation>{key} 须为两个数，例如 {example}</translation>
    </message>
    <message>
      <source>{key} must be {allowed}, not {value}</source>
      <translation>{key} 必须是 {allowed}，而不是 {value}</translation>
    </message>
    <message>
      <source>{key} must be {expected}, not {input}</source>
      <translation>{key} 必须是 {expected}，而不是 {input}</translation>
    </message>
    <message>
      <source>{key} must rise, but goes from {low:g} to {high:g}</source>
      <translation>{key} 须由小到大，现在却是从 {low:g} 到 {high:g}</translation>
    </message>
    <message>
      <source>{letter}'s update</source>
      <translation>{letter} 的更新</translation>
    </message>
    <message>
      <source>{level} within {count:,} steps</source>
      <translation>{level}（{count:,} 步以内）</translation>
    </message>
    <message>
      <source>{measure} needs runs counted in episodes. In steps, use total-reward.</source>
      <translation>{measure} 需要按回合计数的运行。按步计数时请用 total-reward。</translation>
    </message>
    <message>
      <source>{measure} needs runs counted in steps</source>
      <translation>{measure} 需要按步计数的运行</translation>
    </message>
    <message>
      <source>{measure} was not measured for {label}</source>
      <translation>没有为 {label} 测量 {measure}</translation>
    </message>
    <message>
      <source>{measure} was not measured. Name it in the measures of compare.</source>
      <translation>没有测量 {measure}。请在 compare 的 measures 中列出它。</translation>
    </message>
    <message>
      <source>{measure}, after {length}</source>
      <translation>{measure}，{length}之后</translation>
    </message>
    <message>
      <source>{measure}, mean over all {length}</source>
      <translation>{measure}，全部 {length}的平均</translation>
    </message>
    <message>
      <source>{method} could not be compiled, so it runs much more slowly. {cause}</source>
      <translation>{method}无法编译，所以运行会慢得多。{cause}</translation>
    </message>
    <message>
      <source>{method} explores by where it starts, so it needs its own steps. Make it agent A.</source>
      <translation>{method}靠起点来探索，所以需要自己的步。请让它做智能体 A。</translation>
    </message>
    <message>
      <source>{method} finds its own policy. Paint on the other agent's map.</source>
      <translation>{method} 自己寻找策略。请在另一个智能体的地图上绘制。</translation>
    </message>
    <message>
      <source>{method} learns only from its own steps, since it needs the probability with which each action was chosen</source>
      <translation>{method}只能从自己的步中学习，因为它需要知道每个动作被选中的概率</translation>
    </message>
    <message>
      <source>{method} learns the value of what is really done (on-policy): here, A's policy.</source>
      <translation>{method} 学习实际行为的价值（同策略）：在这里，学的是 A 的策略。</translation>
    </message>
    <message>
      <source>{method} learns the values of one fixed policy, and A's keeps changing.</source>
      <translation>{method}学习的是一个固定策略的价值，而 A 的策略一直在变。</translation>
    </message>
    <message>
      <source>{method} must know how likely each action was, so it needs its own steps. Make it agent A.</source>
      <translation>{method}必须知道每个动作的概率，所以需要自己的步。请让它做智能体 A。</translation>
    </message>
    <message>
      <source>{method} plans with the model and takes no steps, so there are none to share.</source>
      <translation>{method}用模型做规划，并不行走，所以没有可共用的步。</translation>
    </message>
    <message>
      <source>{method}: episode {n:,}, step {step:,}</source>
      <translation>{method}：第 {n:,} 回合，第 {step:,} 步</translation>
    </message>
    <message>
      <source>{method}: sweep {n:,}</source>
      <translation>{method}：第 {n:,} 轮遍历</translation>
    </message>
    <message>
      <source>{n:,} episodes</source>
      <translation>{n:,} 个回合</translation>
    </message>
    <message>
      <source>{n:,} outcomes; on average r = {reward} and V(s′) = {value}</source>
      <translation>{n:,} 种结果；平均 r = {reward}，V(s′) = {value}</translation>
    </message>
    <message>
      <source>{names}, or a number from 0 to {last}</source>
      <translation>{names}，或 0 到 {last} 之间的数字</translation>
    </message>
    <message>
      <source>{name} (last run)</source>
      <translation>{name}（上次运行）</translation>
    </message>
    <message>
      <source>{name} already exists. Replace it?</source>
      <translation>{name} 已存在，要替换吗？</translation>
    </message>
    <message>
      <source>{name} and {other} could not be told apart in a table.</source>
      <translation>{name} 和 {other} 在表格中无法区分。</translation>
    </message>
    <message>
      <source>{name} cannot be checked.</source>
      <translation>无法检查 {name}。</translation>
    </message>
    <message>
      <source>{name} has changed on disk since it was opened or saved.</source>
      <translation>自上次打开或保存以来，磁盘上的 {name} 已被改动。</translation>
    </message>
    <message>
      <source>{name} has no rows, so it would end the episode. Is it a typo for {other}? If not, give it a name that differs by more than case or spaces.</source>
      <translation>{name} 没有自己的行，会结束回合。它是不是 {other} 的笔误？如果不是，请起一个不只是大小写或空格不同的名称。</translation>
    </message>
    <message>
      <source>{name} has no single update to work out by hand. Choose from: {names}.</source>
      <translation>{name} 没有可以手算的单次更新。可选：{names}。</translation>
    </message>
    <message>
      <source>{name} has no table of transitions, P</source>
      <translation>{name} 没有转移表 P</translation>
    </message>
    <message>
      <source>{name} is listed twice</source>
      <translation>{name} 列出了两次</translation>
    </message>
    <message>
      <source>{name} − exact</source>
      <translation>{name} − 精确解</translation>
    </message>
    <message>
      <source>{name}, on leaving: {effect}</source>
      <translation>{name}，离开时：{effect}</translation>
    </message>
    <message>
      <source>{name}: the furthest off</source>
      <translation>{name}：偏差最大的</translation>
    </message>
    <message>
      <source>{name}: the highest</source>
      <translation>{name}：最大值</translation>
    </message>
    <message>
      <source>{name}: {effect}</source>
      <translation>{name}：{effect}</translation>
    </message>
    <message>
      <source>{one} goes back to it with the last {n} rewards, and {other} does not.</source>
      <translation>{one} 用最近的 {n} 个奖励回头更新它，{other} 没有。</translation>
    </message>
    <message>
      <source>{one} has learned, and {other} has not.</source>
      <translation>{one} 学会了，{other} 还没学会。</translation>
    </message>
    <message>
      <source>{one} replays it from memory, and {other} does not.</source>
      <translation>{one} 从记忆中重放了它，{other} 没有。</translation>
    </message>
    <message>
      <source>{one} replays it with a bonus of {bonus}, for not having been tried lately.</source>
      <translation>{one} 重放它时加了 {bonus} 的额外奖励，因为它近来没有被尝试过。</translation>
    </message>
    <message>
      <source>{one} still has a trace on it, and {other} has none.</source>
      <translation>{one} 在它上面还留有资格迹，{other} 没有。</translation>
    </message>
    <message>
      <source>{one} takes the best action's value, and {other} the average of its policy.</source>
      <translation>{one} 取最好动作的价值，{other} 取其策略下的平均值。</translation>
    </message>
    <message>
      <source>{one} updates it in this step, and {other} does not.</source>
      <translation>{one} 在这一步更新了它，{other} 没有。</translation>
    </message>
    <message>
      <source>{one} updates it now, and {other} waits for more rewards.</source>
      <translation>{one} 现在就更新它，{other} 还在等更多的奖励。</translation>
    </message>
    <message>
      <source>{one} updates it now, and {other} waits for the episode's end.</source>
      <translation>{one} 现在就更新它，{other} 要等到回合结束。</translation>
    </message>
    <message>
      <source>{outcome} on average</source>
      <translation>平均 {outcome}</translation>
    </message>
    <message>
      <source>{own} in place of {paid}</source>
      <translation>用 {own} 代替 {paid}</translation>
    </message>
    <message>
      <source>{pace:,.0f}/s</source>
      <translation>{pace:,.0f}/秒</translation>
    </message>
    <message>
      <source>{path} is not a .py or .ipynb file</source>
      <translation>{path} 不是 .py 或 .ipynb 文件</translation>
    </message>
    <message>
      <source>{path} must end in {suffix}</source>
      <translation>{path} 必须以 {suffix} 结尾</translation>
    </message>
    <message>
      <source>{path}: A table is saved as .csv or .npy</source>
      <translation>{path}：价值表只能保存为 .csv 或 .npy</translation>
    </message>
    <message>
      <source>{path}: It has more than the limit of {limit:,} files</source>
      <translation>{path}：文件数超过了 {limit:,} 个的上限</translation>
    </message>
    <message>
      <source>{path}: It holds no step log, table or script</source>
      <translation>{path}：其中没有单步日志、价值表或脚本</translation>
    </message>
    <message>
      <source>{path}: It is a script, and is checked by running it, with your own rights. If you trust it, add --run.</source>
      <translation>{path}：这是脚本，要以你本人的权限运行才能检查。如果你信任它，请加上 --run。</translation>
    </message>
    <message>
      <source>{path}: It is an archive. Unpack it first</source>
      <translation>{path}：这是压缩包，请先解压</translation>
    </message>
    <message>
      <source>{path}: It must be a table, a step log or a script, not a world or a run</source>
      <translation>{path}：必须是价值表、单步日志或脚本，不能是世界或运行记录</translation>
    </message>
    <message>
      <source>{path}: Only a script brings its own world. For this file, name the world.</source>
      <translation>{path}：只有脚本自带世界。对这个文件，请指明世界。</translation>
    </message>
    <message>
      <source>{path}: This is saved as CSV, so name it .csv</source>
      <translation>{path}：此内容以 CSV 格式保存，请使用 .csv 后缀</translation>
    </message>
    <message>
      <source>{path}: a picture's name must end in .pdf, .png or .svg</source>
      <translation>{path}：图片的文件名须以 .pdf、.png 或 .svg 结尾</translation>
    </message>
    <message>
      <source>{place} is the first wrong one.</source>
      <translation>{place}最先出错。</translation>
    </message>
    <message>
      <source>{place} is the first wrong one: {cause}.</source>
      <translation>{place}最先出错：{cause}。</translation>
    </message>
    <message>
      <source>{policy}, after {n:,} sweeps from zero</source>
      <translation>{policy}，从零开始遍历 {n:,} 轮后</translation>
    </message>
    <message>
      <source>{policy}, exploring with ε = {epsilon}</source>
      <translation>{policy}，以 ε = {epsilon} 探索</translation>
    </message>
    <message>
      <source>{rate:,.1f} million steps a second</source>
      <translation>每秒 {rate:,.1f} 百万步</translation>
    </message>
    <message>
      <source>{result}: {count:,}</source>
      <translation>{result}：{count:,}</translation>
    </message>
    <message>
      <source>{result}: {verdict}</source>
      <translation>{result}：{verdict}</translation>
    </message>
    <message>
      <source>{reward}, {then}</source>
      <translation>{reward}，{then}</translation>
    </message>
    <message>
      <source>{shown} of {states:,} states</source>
      <translation>{states:,} 个状态中的 {shown} 个</translation>
    </message>
    <message>
      <source>{some} and {last}</source>
      <translation>{some}、{last}</translation>
    </message>
    <message>
      <source>{state}, after a fall. The episode goes on.</source>
      <translation>{state}（掉落之后）。回合继续。</translation>
    </message>
    <message>
      <source>{state}. The step limit cut the episode there, so its value stands in for the missing rewards.</source>
      <translation>{state}。步数上限在那里截断了回合，所以用它的价值代替缺少的奖励。</translation>
    </message>
    <message>
      <source>{symbol} falling from {first} to {last} over the episodes</source>
      <translation>{symbol} 随回合从 {first} 降到 {last}</translation>
    </message>
    <message>
      <source>{symbol} falling from {first} to {last} over the steps</source>
      <translation>{symbol} 随步数从 {first} 降到 {last}</translation>
    </message>
    <message>
      <source>{symbol} falling from {first} to {last} with a state's visits</source>
      <translation>{symbol} 随状态的访问次数从 {first} 降到 {last}</translation>
    </message>
    <message>
      <source>{symbol} falling from {first} to {last} with an entry's visits</source>
      <translation>{symbol} 随表项的访问次数从 {first} 降到 {last}</translation>
    </message>
    <message>
      <source>{table} in {function}()</source>
      <translation>{function}() 中的 {table}</translation>
    </message>
    <message>
      <source>{value} is not among the {key} listed</source>
      <translation>{value} 不在列出的 {key} 之中</translation>
    </message>
    <message>
      <source>{value} is not computed by gridlab. These are: {names}</source>
      <translation>gridlab 不能生成 {value}。可以生成的有：{names}</translation>
    </message>
    <message>
      <source>{value}, unchanged</source>
      <translation>{value}，未改变</translation>
    </message>
    <message>
      <source>{yours} (best: {best})</source>
      <translation>{yours}（最优：{best}）</translation>
    </message>
    <message>
      <source>{yours} (exact: {exact})</source>
      <translation>{yours}（精确值：{exact}）</translation>
    </message>
    <message>
      <source>α and 1 − α swapped</source>
      <translation>α 与 1 − α 互换了</translation>
    </message>
    <message>
      <source>α and γ swapped</source>
      <translation>α 与 γ 互换了</translation>
    </message>
    <message>
      <source>α decay</source>
      <translation>α 衰减</translation>
    </message>
    <message>
      <source>α left out</source>
      <translation>漏掉了 α</translation>
    </message>
    <message>
      <source>α multiplies the error, and γ the value of S′.</source>
      <translation>α 乘的是误差，γ 乘的是 S′ 的价值。</translation>
    </message>
    <message>
      <source>γ + Q in place of γ × Q</source>
      <translation>把 γ × Q 写成了 γ + Q</translation>
    </message>
    <message>
      <source>γ = {theirs} in place of {asked}</source>
      <translation>用了 γ = {theirs} 而不是 {asked}</translation>
    </message>
    <message>
      <source>γ applied twice</source>
      <translation>γ 乘了两次</translation>
    </message>
    <message>
      <source>γ in place of γⁿ</source>
      <translation>用 γ 代替了 γⁿ</translation>
    </message>
    <message>
      <source>γ left out</source>
      <translation>漏掉了 γ</translation>
    </message>
    <message>
      <source>γ on the reward, and not on G</source>
      <translation>γ 乘在了奖励上，而不是 G 上</translation>
    </message>
    <message>
      <source>γ on the reward, and not on the value of S′</source>
      <translation>γ 乘在了奖励上，而不是 S′ 的价值上</translation>
    </message>
    <message>
      <source>γ − Q in place of γ × Q</source>
      <translation>把 γ × Q 写成了 γ − Q</translation>
    </message>
    <message>
      <source>γⁿ left out</source>
      <translation>漏掉了 γⁿ</translation>
    </message>
    <message>
      <source>ε at the end</source>
      <translation>ε 终值</translation>
    </message>
    <message>
      <source>ε decay</source>
      <translation>ε 衰减</translation>
    </message>
    <message>
      <source>ε not divided among the actions</source>
      <translation>ε 没有在各动作之间均分</translation>
    </message>
    <message>
      <source>π(S) ← argmax Q(S,·). If A is not π(S), stop</source>
      <translation>π(S) ← argmax Q(S,·)。若 A 不是 π(S)，则停止</translation>
    </message>
    <message>
      <source>π(s) ← the actions with the highest q(s,a)</source>
      <translation>π(s) ← q(s,a) 最高的动作</translation>
    </message>
    <message>
      <source>… ({n:,} more)</source>
      <translation>…（另有 {n:,} 个）</translation>
    </message>
    <message>
      <source>−Q(S,A) inside the bracket of γ</source>
      <translation>−Q(S,A) 被放进了 γ 的括号</translation>
    </message>
    <message>
      <source>−Q(S,A) missing from the bracket</source>
      <translation>括号里漏掉了 −Q(S,A)</translation>
    </message>
    <message>
      <source>−Q(S,A) outside the bracket of α</source>
      <translation>−Q(S,A) 在 α 的括号之外</translation>
    </message>
    <message>
      <source>◀ Back</source>
      <translation>◀ 后退</translation>
    </message>
    <message>
      <source>◀ Previous</source>
      <translation>◀ 上一课</translation>
    </message>
    <message>
      <source>◀ Previous update</source>
      <translation>◀ 上次更新</translation>
    </message>
    <message>
      <source>○ is a state, ● an action and ■ the end. Dashed lines are not sampled.</source>
      <translation>○ 是状态，● 是动作，■ 是终止。虚线表示未经采样。</translation>
    </message>
  </context>
</TS>
