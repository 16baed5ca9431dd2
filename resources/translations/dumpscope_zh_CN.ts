<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>AxisBar</name>
    <message>
        <source>Role of axis %1</source>
        <translation>轴 %1 的用途</translation>
    </message>
    <message>
        <source>Axis %1. “Worst of” shows the most alarming element along it.</source>
        <translation>轴 %1。“取最差”显示沿该轴最异常的元素。</translation>
    </message>
    <message>
        <source>Index on axis %1</source>
        <translation>轴 %1 上的索引</translation>
    </message>
    <message>
        <source>%1 down</source>
        <translation>%1 纵向</translation>
    </message>
    <message>
        <source>%1 across</source>
        <translation>%1 横向</translation>
    </message>
    <message>
        <source>One of %1</source>
        <translation>%1 取一个</translation>
    </message>
    <message>
        <source>Worst of %1</source>
        <translation>%1 取最差</translation>
    </message>
</context>
<context>
    <name>Banner</name>
    <message>
        <source>Notice</source>
        <translation>提示</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭提示</translation>
    </message>
</context>
<context>
    <name>BottomTabs</name>
    <message>
        <source>Problems</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>No file has failed to be read.</source>
        <translation>没有读取失败的文件。</translation>
    </message>
    <message>
        <source>Watchpoints</source>
        <translation>监测点</translation>
    </message>
    <message>
        <source>Hits</source>
        <translation>命中</translation>
    </message>
</context>
<context>
    <name>BundleContents</name>
    <message>
        <source>names, shapes and summaries{}{}, and {}; {}</source>
        <translation>名称、形状和统计摘要{}{}，{}；{}</translation>
    </message>
    <message>
        <source>graph</source>
        <translation>张计算图</translation>
    </message>
    <message>
        <source>, the faults in {}</source>
        <translation>, {}中的故障</translation>
    </message>
    <message>
        <source>log</source>
        <translation>份日志</translation>
    </message>
    <message>
        <source>the values of {} ({})</source>
        <translation>以及 {}的数值（{}）</translation>
    </message>
    <message>
        <source>tensor</source>
        <translation>个张量</translation>
    </message>
    <message>
        <source>no tensor&apos;s values</source>
        <translation>不含任何张量的数值</translation>
    </message>
    <message>
        <source>paths and source lines are left out</source>
        <translation>不含路径和源码行</translation>
    </message>
    <message>
        <source>paths are in it, and source lines are left out</source>
        <translation>含有路径，不含源码行</translation>
    </message>
    <message>
        <source>paths and any source lines are in it</source>
        <translation>含有路径和源码行（如有）</translation>
    </message>
</context>
<context>
    <name>CastOutcome</name>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Of the finite elements, {} would overflow, and {} flush to zero</source>
        <translation>有限元素中，溢出：{}，变为零：{}</translation>
    </message>
</context>
<context>
    <name>CheckResult</name>
    <message>
        <source>every element is within the tolerance</source>
        <translation>每个元素都在容差之内</translation>
    </message>
    <message>
        <source>compared with </source>
        <translation>比较对象：</translation>
    </message>
    <message>
        <source>in the first dumped step that was opened, as no dump holds the values from before it</source>
        <translation>取已打开的第一个迭代，因为更早的数值没有 dump</translation>
    </message>
    <message>
        <source>the tensor also has </source>
        <translation>该张量还有 </translation>
    </message>
    <message>
        <source>NaN and Inf in the previous value were left out</source>
        <translation>已略去上一个值中的 NaN 和 Inf</translation>
    </message>
    <message>
        <source>only statistics were dumped, and they do not decide this</source>
        <translation>只 dump 了统计量，不足以判定</translation>
    </message>
    <message>
        <source>no element is finite: </source>
        <translation>没有有限的元素：</translation>
    </message>
    <message>
        <source>the finite elements do not hit</source>
        <translation>有限元素未命中</translation>
    </message>
    <message>
        <source>the other figures do not decide this</source>
        <translation>其他统计量不足以判定</translation>
    </message>
    <message>
        <source>no hit, but the element type is a guess</source>
        <translation>未命中，但元素类型是推测的</translation>
    </message>
    <message>
        <source>the run has no overflow records, so detection may have been off</source>
        <translation>该运行没有溢出记录，可能没有开启溢出检测</translation>
    </message>
    <message>
        <source>there is no previous step</source>
        <translation>没有上一个迭代</translation>
    </message>
    <message>
        <source>no previous value: what was opened lacks it in </source>
        <translation>没有上一个值，已打开的内容中缺少：</translation>
    </message>
    <message>
        <source>no previous value: nothing usable was read in </source>
        <translation>没有上一个值，未读到可用数据：</translation>
    </message>
    <message>
        <source>the previous value has NaN or Inf, in </source>
        <translation>上一个值含有 NaN 或 Inf：</translation>
    </message>
    <message>
        <source>the previous value has another shape, {}, in {}</source>
        <translation>上一个值的形状不同，为 {}：{}</translation>
    </message>
    <message>
        <source>its values were not scanned</source>
        <translation>它的数值未扫描</translation>
    </message>
    <message>
        <source>Nothing was checked</source>
        <translation>没有检查任何内容</translation>
    </message>
    <message>
        <source>{} in {}{}</source>
        <translation>{1}，{0}{2}</translation>
    </message>
    <message>
        <source>No hits</source>
        <translation>无命中</translation>
    </message>
    <message>
        <source>hit</source>
        <translation>次命中</translation>
    </message>
    <message>
        <source>check</source>
        <translation>项检查</translation>
    </message>
    <message>
        <source>; {} set aside as expected</source>
        <translation>；{} 项属于预期，已排除</translation>
    </message>
    <message>
        <source>{}; {} could not be made</source>
        <translation>{}；另有 {}无法进行</translation>
    </message>
    <message>
        <source>more check</source>
        <translation>项检查</translation>
    </message>
</context>
<context>
    <name>CompareBar</name>
    <message>
        <source>Choose a reference folder…</source>
        <translation>选择标杆文件夹…</translation>
    </message>
    <message>
        <source>Choose the reference</source>
        <translation>选择标杆</translation>
    </message>
    <message>
        <source>Choose a reference file…</source>
        <translation>选择标杆文件…</translation>
    </message>
    <message>
        <source>All files (*)</source>
        <translation>所有文件 (*)</translation>
    </message>
    <message>
        <source>Compare steps or ranks of this run</source>
        <translation>比对本次运行的迭代或 rank</translation>
    </message>
    <message>
        <source>Reference…</source>
        <translation>标杆…</translation>
    </message>
    <message>
        <source>Step of the reference</source>
        <translation>标杆的迭代</translation>
    </message>
    <message>
        <source>Rank of the reference</source>
        <translation>标杆的 rank</translation>
    </message>
    <message>
        <source>Tolerance</source>
        <translation>容差</translation>
    </message>
    <message>
        <source>Tolerance by type</source>
        <translation>容差随类型</translation>
    </message>
    <message>
        <source>Mapping…</source>
        <translation>映射…</translation>
    </message>
    <message>
        <source>Choose a mapping of operator names</source>
        <translation>选择算子名称映射文件</translation>
    </message>
    <message>
        <source>CSV (*.csv);;All files (*)</source>
        <translation>CSV (*.csv);;所有文件 (*)</translation>
    </message>
    <message>
        <source>this run</source>
        <translation>本次运行</translation>
    </message>
    <message>
        <source>Same step</source>
        <translation>相同迭代</translation>
    </message>
    <message>
        <source>Step %1</source>
        <translation>迭代 %1</translation>
    </message>
    <message>
        <source>Same rank</source>
        <translation>相同 rank</translation>
    </message>
    <message>
        <source>Rank %1</source>
        <translation>Rank %1</translation>
    </message>
    <message>
        <source>Drop mapping</source>
        <translation>取消映射</translation>
    </message>
    <message>
        <source>A CSV file of operator names: the run&apos;s, the reference&apos;s</source>
        <translation>算子名称的 CSV 文件：本次运行的名称，标杆的名称</translation>
    </message>
    <message>
        <source>Tolerance: </source>
        <translation>容差：</translation>
    </message>
</context>
<context>
    <name>CompareController</name>
    <message>
        <source>Waiting for the scan…</source>
        <translation>正在等待扫描…</translation>
    </message>
    <message>
        <source>The scan was stopped. Reload to compare.</source>
        <translation>扫描已停止。重新加载后才能比对。</translation>
    </message>
    <message>
        <source>Comparing…</source>
        <translation>正在比对…</translation>
    </message>
    <message>
        <source>The comparison was stopped.</source>
        <translation>比对已停止。</translation>
    </message>
</context>
<context>
    <name>ComparePanel</name>
    <message>
        <source>Pairs</source>
        <translation>张量对</translation>
    </message>
    <message>
        <source>Which pairs</source>
        <translation>显示哪些张量对</translation>
    </message>
    <message>
        <source>All pairs</source>
        <translation>全部张量对</translation>
    </message>
    <message>
        <source>Differing</source>
        <translation>不一致的</translation>
    </message>
    <message>
        <source>Adding most error</source>
        <translation>引入误差最多的</translation>
    </message>
    <message>
        <source>Inputs and weights</source>
        <translation>输入和权重</translation>
    </message>
    <message>
        <source>Not judged</source>
        <translation>未判定的</translation>
    </message>
    <message>
        <source>Unmatched</source>
        <translation>未匹配</translation>
    </message>
    <message>
        <source>Export pairs…</source>
        <translation>导出张量对…</translation>
    </message>
    <message>
        <source>Verdict of the comparison</source>
        <translation>比对结论</translation>
    </message>
    <message>
        <source>Find where this run parts from a reference: another device, another day, another rank.</source>
        <translation>找出本次运行与标杆从哪里开始分叉：另一种设备、另一天，或另一个 rank。</translation>
    </message>
    <message>
        <source>There are none of these.</source>
        <translation>没有这类张量。</translation>
    </message>
</context>
<context>
    <name>ConfigDialog</name>
    <message>
        <source>Dump configuration</source>
        <translation>Dump 配置</translation>
    </message>
    <message>
        <source>Write</source>
        <translation>生成</translation>
    </message>
    <message>
        <source>Check and explain</source>
        <translation>检查并解释</translation>
    </message>
    <message>
        <source>Open or paste acl.json, GE options, MindSpore&apos;s dump JSON or msprobe&apos;s config.json</source>
        <translation>打开或粘贴 acl.json、GE 选项、MindSpore 的 dump JSON 或 msprobe 的 config.json</translation>
    </message>
    <message>
        <source>Operator to look for</source>
        <translation>要查找的算子</translation>
    </message>
    <message>
        <source>Why does the dump lack this operator? A name, scope or glob</source>
        <translation>dump 里为什么没有这个算子？填写名称、作用域或通配符</translation>
    </message>
    <message>
        <source>&amp;Open…</source>
        <translation>打开(&amp;O)…</translation>
    </message>
    <message>
        <source>Open a dump configuration</source>
        <translation>打开 dump 配置</translation>
    </message>
    <message>
        <source>All files (*)</source>
        <translation>所有文件 (*)</translation>
    </message>
    <message>
        <source>&amp;Copy</source>
        <translation>复制(&amp;C)</translation>
    </message>
    <message>
        <source>Save &amp;as…</source>
        <translation>另存为(&amp;A)…</translation>
    </message>
    <message>
        <source>Save the configuration</source>
        <translation>保存配置</translation>
    </message>
    <message>
        <source>JSON (*.json)</source>
        <translation>JSON (*.json)</translation>
    </message>
    <message>
        <source>Text (*.txt)</source>
        <translation>文本 (*.txt)</translation>
    </message>
    <message>
        <source>Status of the configuration</source>
        <translation>配置状态</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Reading the dump and its graphs…</source>
        <translation>正在读取 dump 及其计算图…</translation>
    </message>
    <message>
        <source>The dump cannot be read</source>
        <translation>无法读取 dump</translation>
    </message>
    <message>
        <source>This cannot be written</source>
        <translation>无法生成</translation>
    </message>
    <message>
        <source>No configuration yet</source>
        <translation>还没有配置</translation>
    </message>
    <message>
        <source>It is checked against the open dump and its graphs as you type.</source>
        <translation>输入时会对照已打开的 dump 及其计算图进行检查。</translation>
    </message>
    <message>
        <source>This cannot be checked</source>
        <translation>无法检查</translation>
    </message>
    <message>
        <source>Wrote %1</source>
        <translation>已写入 %1</translation>
    </message>
    <message>
        <source>Not saved. %1</source>
        <translation>未保存。%1</translation>
    </message>
    <message>
        <source>Written configuration</source>
        <translation>生成的配置</translation>
    </message>
    <message>
        <source>Configuration to check</source>
        <translation>要检查的配置</translation>
    </message>
</context>
<context>
    <name>Coverage</name>
    <message>
        <source>run</source>
        <translation>次运行</translation>
    </message>
    <message>
        <source>rank</source>
        <translation>个 rank</translation>
    </message>
    <message>
        <source>step</source>
        <translation>个迭代</translation>
    </message>
    <message>
        <source>operator execution</source>
        <translation>次算子执行</translation>
    </message>
    <message>
        <source>tensor</source>
        <translation>个张量</translation>
    </message>
    <message>
        <source>all </source>
        <translation>全部 </translation>
    </message>
    <message>
        <source>problem</source>
        <translation>个问题</translation>
    </message>
    <message>
        <source>in reading</source>
        <translation>出现在读取时</translation>
    </message>
    <message>
        <source>unreadable</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>not scanned</source>
        <translation>未扫描</translation>
    </message>
    <message>
        <source>with recorded statistics only</source>
        <translation>只有记录的统计量</translation>
    </message>
    <message>
        <source>whose values were left out of the bundle</source>
        <translation>的数值未放入数据包</translation>
    </message>
    <message>
        <source>with neither values nor statistics</source>
        <translation>既无数值也无统计量</translation>
    </message>
    <message>
        <source>untyped</source>
        <translation>类型未知</translation>
    </message>
    <message>
        <source>with a guessed type</source>
        <translation>的类型是推测的</translation>
    </message>
    <message>
        <source>whose figures may include padding</source>
        <translation>的统计量可能包含填充</translation>
    </message>
    <message>
        <source>more gap</source>
        <translation>处其他缺失</translation>
    </message>
</context>
<context>
    <name>Diagnosis</name>
    <message>
        <source>, and </source>
        <translation>，另有 </translation>
    </message>
    <message>
        <source>other finding</source>
        <translation>项发现</translation>
    </message>
    <message>
        <source>Nothing was checked</source>
        <translation>没有检查任何内容</translation>
    </message>
    <message>
        <source>No fault in {}{}</source>
        <translation>{}中未发现问题{}</translation>
    </message>
    <message>
        <source>tensor</source>
        <translation>个张量</translation>
    </message>
    <message>
        <source>, but not everything could be checked</source>
        <translation>，但有部分内容无法检查</translation>
    </message>
</context>
<context>
    <name>DistributionTab</name>
    <message>
        <source>Histogram of values</source>
        <translation>数值直方图</translation>
    </message>
    <message>
        <source>Histogram of magnitudes</source>
        <translation>数量级直方图</translation>
    </message>
    <message>
        <source>Type to try</source>
        <translation>要试的类型</translation>
    </message>
    <message>
        <source>Loss scale</source>
        <translation>Loss scale</translation>
    </message>
    <message>
        <source>Outcome of the cast</source>
        <translation>类型转换的结果</translation>
    </message>
    <message>
        <source>What if %1</source>
        <translation>若转为 %1</translation>
    </message>
    <message>
        <source>at a scale of %1</source>
        <translation>缩放 %1 倍</translation>
    </message>
    <message>
        <source>Counting…</source>
        <translation>正在统计…</translation>
    </message>
    <message>
        <source>There are no values to count.</source>
        <translation>没有可统计的数值。</translation>
    </message>
    <message>
        <source>Every finite element is zero.</source>
        <translation>所有有限元素都为零。</translation>
    </message>
</context>
<context>
    <name>ErrorPlot</name>
    <message>
        <source>Error along execution order</source>
        <translation>沿执行顺序的误差</translation>
    </message>
</context>
<context>
    <name>ExplorerPanel</name>
    <message>
        <source>Pattern</source>
        <translation>分布规律</translation>
    </message>
    <message>
        <source>Element</source>
        <translation>元素</translation>
    </message>
    <message>
        <source>What the map shows</source>
        <translation>热图显示的内容</translation>
    </message>
    <message>
        <source>Logical order</source>
        <translation>逻辑顺序</translation>
    </message>
    <message>
        <source>Storage order</source>
        <translation>存储顺序</translation>
    </message>
    <message>
        <source>Change in this step</source>
        <translation>本迭代的变化</translation>
    </message>
    <message>
        <source>Colour scale</source>
        <translation>色标</translation>
    </message>
    <message>
        <source>Linear</source>
        <translation>线性</translation>
    </message>
    <message>
        <source>Log</source>
        <comment>scale</comment>
        <translation>对数</translation>
    </message>
    <message>
        <source>Diverging</source>
        <translation>双向</translation>
    </message>
    <message>
        <source>Fit</source>
        <translation>适应</translation>
    </message>
    <message>
        <source>Cells</source>
        <translation>单元格</translation>
    </message>
    <message>
        <source>Zoom in until the numbers show</source>
        <translation>放大到能看到数字</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>Go to index</source>
        <translation>转到索引</translation>
    </message>
    <message>
        <source>That is not an index into %1.</source>
        <translation>这不是 %1 的有效索引。</translation>
    </message>
    <message>
        <source>What to find</source>
        <translation>查找内容</translation>
    </message>
    <message>
        <source>Saturated</source>
        <translation>饱和</translation>
    </message>
    <message>
        <source>Minimum</source>
        <translation>最小值</translation>
    </message>
    <message>
        <source>Maximum</source>
        <translation>最大值</translation>
    </message>
    <message>
        <source>Previous</source>
        <translation>上一个</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>下一个</translation>
    </message>
    <message>
        <source>Hex</source>
        <translation>十六进制</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Save slice…</source>
        <translation>保存切片…</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>数值</translation>
    </message>
    <message>
        <source>Histogram</source>
        <translation>直方图</translation>
    </message>
    <message>
        <source>Over time</source>
        <translation>变化趋势</translation>
    </message>
    <message>
        <source>Side by side</source>
        <translation>并排查看</translation>
    </message>
    <message>
        <source>Save picture…</source>
        <translation>保存图片…</translation>
    </message>
    <message>
        <source>There is no map: %1.</source>
        <translation>没有热图：%1。</translation>
    </message>
    <message>
        <source>Select a tensor to see its map.</source>
        <translation>选择一个张量以查看热图。</translation>
    </message>
    <message>
        <source>The tensor has no such element.</source>
        <translation>该张量没有这样的元素。</translation>
    </message>
    <message>
        <source>Spreadsheet (*.csv)</source>
        <translation>电子表格 (*.csv)</translation>
    </message>
    <message>
        <source>NumPy (*.npy)</source>
        <translation>NumPy (*.npy)</translation>
    </message>
    <message>
        <source>Save the slice</source>
        <translation>保存切片</translation>
    </message>
    <message>
        <source>Wrote {}</source>
        <translation>已写入 {}</translation>
    </message>
</context>
<context>
    <name>FiguresGrid</name>
    <message>
        <source>Figures</source>
        <translation>统计量</translation>
    </message>
    <message>
        <source>As the dump recorded it.</source>
        <translation>dump 中记录的值。</translation>
    </message>
    <message>
        <source>Of the finite elements.</source>
        <translation>只统计有限元素。</translation>
    </message>
    <message>
        <source>Min</source>
        <translation>最小</translation>
    </message>
    <message>
        <source>Max</source>
        <translation>最大</translation>
    </message>
    <message>
        <source>Mean</source>
        <translation>均值</translation>
    </message>
    <message>
        <source>Mean |x|</source>
        <translation>|x| 均值</translation>
    </message>
    <message>
        <source>The mean magnitude.</source>
        <translation>绝对值的均值。</translation>
    </message>
    <message>
        <source>Std</source>
        <translation>标准差</translation>
    </message>
    <message>
        <source>The sample standard deviation.</source>
        <translation>样本标准差。</translation>
    </message>
    <message>
        <source>Norm</source>
        <translation>范数</translation>
    </message>
    <message>
        <source>The L2 norm.</source>
        <translation>L2 范数。</translation>
    </message>
    <message>
        <source>Headroom</source>
        <translation>余量</translation>
    </message>
    <message>
        <source>%1 bits</source>
        <translation>%1 位</translation>
    </message>
    <message>
        <source>How often the largest magnitude can double before the type overflows.</source>
        <translation>最大绝对值再翻倍多少次，该类型就会溢出。</translation>
    </message>
    <message>
        <source>Elements</source>
        <translation>元素数</translation>
    </message>
    <message>
        <source>Layout padding is not counted.</source>
        <translation>不计格式中的填充。</translation>
    </message>
    <message>
        <source>Elements that are not a number.</source>
        <translation>值为 NaN 的元素。</translation>
    </message>
    <message>
        <source>Elements that are positive infinity.</source>
        <translation>值为正无穷的元素。</translation>
    </message>
    <message>
        <source>Elements that are negative infinity.</source>
        <translation>值为负无穷的元素。</translation>
    </message>
    <message>
        <source>Saturated</source>
        <translation>饱和</translation>
    </message>
    <message>
        <source>Elements at the largest magnitude of their type. Some chips clamp an overflow to it.</source>
        <translation>处于其类型最大绝对值的元素。有些芯片会把溢出截断到这个值。</translation>
    </message>
    <message>
        <source>Zeros</source>
        <translation>零值</translation>
    </message>
    <message>
        <source>Elements that are exactly zero.</source>
        <translation>恰好为零的元素。</translation>
    </message>
    <message>
        <source>Subnormal</source>
        <translation>非规格化</translation>
    </message>
    <message>
        <source>Elements so small that they have lost precision.</source>
        <translation>小到已经损失精度的元素。</translation>
    </message>
    <message>
        <source>unknown</source>
        <translation>未知</translation>
    </message>
</context>
<context>
    <name>GraphCanvas</name>
    <message>
        <source>Graph</source>
        <translation>计算图</translation>
    </message>
</context>
<context>
    <name>GraphPanel</name>
    <message>
        <source>not dumped</source>
        <translation>没有 dump</translation>
    </message>
    <message>
        <source>error %1</source>
        <translation>误差 %1</translation>
    </message>
    <message>
        <source>Which graph</source>
        <translation>选择计算图</translation>
    </message>
    <message>
        <source>Extent</source>
        <translation>范围</translation>
    </message>
    <message>
        <source>Whole graph</source>
        <translation>整张图</translation>
    </message>
    <message>
        <source>Neighbourhood</source>
        <translation>邻近节点</translation>
    </message>
    <message>
        <source>Wider neighbourhood</source>
        <translation>更多邻近节点</translation>
    </message>
    <message>
        <source>Colouring</source>
        <translation>着色</translation>
    </message>
    <message>
        <source>Colour by kind</source>
        <translation>按种类着色</translation>
    </message>
    <message>
        <source>Colour by magnitude</source>
        <translation>按数量级着色</translation>
    </message>
    <message>
        <source>Colour by error</source>
        <translation>按误差着色</translation>
    </message>
    <message>
        <source>Magnitude runs from 2⁻⁸ to 2¹⁶, the limit of float16. Error, against the reference of the Compare tab, runs from 0.01% to 100%.</source>
        <translation>数量级从 2⁻⁸ 到 float16 的上限 2¹⁶。误差相对于“比对”页的标杆，从 0.01% 到 100%。</translation>
    </message>
    <message>
        <source>Graph status</source>
        <translation>计算图状态</translation>
    </message>
    <message>
        <source>Fit</source>
        <translation>适应</translation>
    </message>
    <message>
        <source>Next match</source>
        <translation>下一个匹配</translation>
    </message>
    <message>
        <source>Attach…</source>
        <translation>关联…</translation>
    </message>
    <message>
        <source>Attach a graph</source>
        <translation>关联计算图</translation>
    </message>
    <message>
        <source>Graphs (*.pb *.ir *.txt *.pbtxt *.json *.om);;All files (*)</source>
        <translation>计算图 (*.pb *.ir *.txt *.pbtxt *.json *.om);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>Inferred</source>
        <translation>推断的</translation>
    </message>
    <message>
        <source>edges inferred from equal values</source>
        <translation>边由相同的数值推断</translation>
    </message>
    <message>
        <source>Laying out the graph…</source>
        <translation>正在排布计算图…</translation>
    </message>
    <message>
        <source>There is no graph, and no dump to infer one from.</source>
        <translation>没有计算图，也没有可供推断的 dump。</translation>
    </message>
</context>
<context>
    <name>HistogramPlot</name>
    <message>
        <source>Histogram</source>
        <translation>直方图</translation>
    </message>
    <message>
        <source>No element is finite.</source>
        <translation>没有有限的元素。</translation>
    </message>
    <message>
        <source>%1 from %2 to %3</source>
        <translation>%2 到 %3 之间有 %1 个</translation>
    </message>
</context>
<context>
    <name>HitsModel</name>
    <message>
        <source>Step</source>
        <translation>迭代</translation>
    </message>
    <message>
        <source>Rank</source>
        <translation>Rank</translation>
    </message>
    <message>
        <source>Operator</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Tensor</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>Watchpoint</source>
        <translation>监测点</translation>
    </message>
    <message>
        <source>Role</source>
        <translation>角色</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>结果</translation>
    </message>
</context>
<context>
    <name>HitsPanel</name>
    <message>
        <source>Hits</source>
        <translation>命中</translation>
    </message>
    <message>
        <source>Hits or unchecked</source>
        <translation>命中或未检查</translation>
    </message>
    <message>
        <source>Unchecked</source>
        <translation>未检查</translation>
    </message>
    <message>
        <source>Expected</source>
        <translation>预期之内</translation>
    </message>
    <message>
        <source>Grouping</source>
        <translation>分组</translation>
    </message>
    <message>
        <source>In execution order</source>
        <translation>按执行顺序</translation>
    </message>
    <message>
        <source>By watchpoint</source>
        <translation>按监测点</translation>
    </message>
    <message>
        <source>By scope</source>
        <translation>按作用域</translation>
    </message>
    <message>
        <source>By step</source>
        <translation>按迭代</translation>
    </message>
    <message>
        <source>By rank</source>
        <translation>按 rank</translation>
    </message>
    <message>
        <source>Outcome of the check</source>
        <translation>检查结果</translation>
    </message>
    <message>
        <source>&amp;Export report…</source>
        <translation>导出报告(&amp;E)…</translation>
    </message>
    <message>
        <source>&amp;Next hit</source>
        <translation>下一个命中(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Previous hit</source>
        <translation>上一个命中(&amp;P)</translation>
    </message>
    <message>
        <source>Checking: %1 so far</source>
        <translation>正在检查：目前 %1</translation>
    </message>
    <message>
        <source>hit</source>
        <translation>次命中</translation>
    </message>
    <message>
        <source>Nothing has been checked: there are no watchpoints yet.</source>
        <translation>没有检查任何内容：还没有监测点。</translation>
    </message>
    <message>
        <source>Nothing that the watchpoints select was left unchecked.</source>
        <translation>监测点选中的内容都已检查。</translation>
    </message>
</context>
<context>
    <name>Incident</name>
    <message>
        <source>Kernel fault{}{}{}</source>
        <translation>Kernel 故障{}{}{}</translation>
    </message>
    <message>
        <source> in </source>
        <translation>：</translation>
    </message>
    <message>
        <source>Error {}{}{}: {}</source>
        <translation>错误 {}{}{}：{}</translation>
    </message>
    <message>
        <source> at </source>
        <translation>，位于 </translation>
    </message>
    <message>
        <source> on core{} {}</source>
        <translation>，核 {1}</translation>
    </message>
    <message>
        <source>Operator</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Kernel</source>
        <translation>Kernel</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>源码</translation>
    </message>
    <message>
        <source>Arguments</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source>Next: open the host log (plog) together with the dump, for the error itself.</source>
        <translation>下一步：把 Host 日志（plog）和 dump 一起打开，以查看错误本身。</translation>
    </message>
    <message>
        <source>Next: switch on the exception dump and run again, to get the kernel&apos;s inputs.</source>
        <translation>下一步：开启异常 dump 后重新运行，以取得 kernel 的输入。</translation>
    </message>
    <message>
        <source>Next: open the exception dump {} together with the log.</source>
        <translation>下一步：把异常 dump {} 和日志一起打开。</translation>
    </message>
</context>
<context>
    <name>MainWindow</name>
    <message>
        <source>Overview</source>
        <translation>概览</translation>
    </message>
    <message>
        <source>Tensors</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>Graph</source>
        <translation>计算图</translation>
    </message>
    <message>
        <source>Tensor</source>
        <comment>view</comment>
        <translation>张量详情</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>比对</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Open folder…</source>
        <translation>打开文件夹(&amp;O)…</translation>
    </message>
    <message>
        <source>Open a dump folder</source>
        <translation>打开 dump 文件夹</translation>
    </message>
    <message>
        <source>Open &amp;file…</source>
        <translation>打开文件(&amp;F)…</translation>
    </message>
    <message>
        <source>Open a dump file or a bundle</source>
        <translation>打开 dump 文件或数据包</translation>
    </message>
    <message>
        <source>All files (*)</source>
        <translation>所有文件 (*)</translation>
    </message>
    <message>
        <source>Open &amp;recent</source>
        <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
        <source>Try the &amp;demo</source>
        <translation>试用演示数据(&amp;D)</translation>
    </message>
    <message>
        <source>Re&amp;load</source>
        <translation>重新加载(&amp;L)</translation>
    </message>
    <message>
        <source>Save as &amp;bundle…</source>
        <translation>另存为数据包(&amp;B)…</translation>
    </message>
    <message>
        <source>&amp;Close</source>
        <translation>关闭(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>退出(&amp;Q)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Dark theme</source>
        <translation>深色主题(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Watch</source>
        <translation>监测(&amp;W)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;About Dumpscope</source>
        <translation>关于 Dumpscope(&amp;A)</translation>
    </message>
    <message>
        <source>About Dumpscope</source>
        <translation>关于 Dumpscope</translation>
    </message>
    <message>
        <source>Dumpscope %1

An inspector for tensor dumps from Ascend (CANN), MindSpore and msprobe.
Free software under the GPL, version 3 or later. It uses Qt, QCustomPlot and Bootstrap Icons.</source>
        <translation>Dumpscope %1

昇腾（CANN）、MindSpore 和 msprobe 张量 dump 的查看与诊断工具。
自由软件，采用 GPL 第 3 版或更新版本。使用了 Qt、QCustomPlot 和 Bootstrap Icons。
中文翻译由语言模型撰写。</translation>
    </message>
    <message>
        <source>Coverage</source>
        <translation>覆盖范围</translation>
    </message>
    <message>
        <source>Provisional: as last seen, until the files are checked again</source>
        <translation>暂定：显示的是上次的结果，文件尚未重新核对</translation>
    </message>
    <message>
        <source>%1 with NaN or Inf</source>
        <translation>%1 个含有 NaN 或 Inf</translation>
    </message>
    <message>
        <source>stopped before the end</source>
        <translation>未完成即已停止</translation>
    </message>
</context>
<context>
    <name>MapView</name>
    <message>
        <source>Still reading: bad values may be missing</source>
        <translation>仍在读取：可能还有异常值未显示</translation>
    </message>
    <message>
        <source>Map</source>
        <translation>热图</translation>
    </message>
    <message>
        <source>%1 bad in and near the view</source>
        <translation>视野内及附近有 %1 个异常值</translation>
    </message>
</context>
<context>
    <name>OperatorPanel</name>
    <message>
        <source>Source</source>
        <translation>源码</translation>
    </message>
    <message>
        <source>Operator name</source>
        <translation>算子名称</translation>
    </message>
    <message>
        <source>Notes on the tensor</source>
        <translation>张量备注</translation>
    </message>
    <message>
        <source>Producers</source>
        <translation>上游算子</translation>
    </message>
    <message>
        <source>Consumers</source>
        <translation>下游算子</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Watch…</source>
        <translation>监测…</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Set type…</source>
        <translation>设置类型…</translation>
    </message>
    <message>
        <source>Select a tensor to see its operator, its figures and its histogram.</source>
        <translation>选择一个张量，以查看它的算子、统计量和直方图。</translation>
    </message>
    <message>
        <source>Kernel arguments</source>
        <translation>Kernel 参数</translation>
    </message>
    <message>
        <source>Tensor</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>These figures were recorded by the dump, which has no values for this tensor.</source>
        <translation>这些统计量是 dump 记录的，其中没有该张量的数值。</translation>
    </message>
    <message>
        <source>Not dumped in this step.</source>
        <translation>本迭代没有 dump。</translation>
    </message>
    <message>
        <source>device shape</source>
        <translation>设备形状</translation>
    </message>
    <message>
        <source>before fusion</source>
        <translation>融合前</translation>
    </message>
    <message>
        <source>module</source>
        <translation>模块</translation>
    </message>
    <message>
        <source>file</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source> (inferred)</source>
        <translation>（推断）</translation>
    </message>
</context>
<context>
    <name>OverviewPanel</name>
    <message>
        <source>Show the element</source>
        <translation>查看该元素</translation>
    </message>
    <message>
        <source>Show on the graph</source>
        <translation>在计算图中查看</translation>
    </message>
    <message>
        <source>Export the verdict…</source>
        <translation>导出结论…</translation>
    </message>
    <message>
        <source>Plan the next dump…</source>
        <translation>规划下一次 dump…</translation>
    </message>
    <message>
        <source>Verdict</source>
        <translation>结论</translation>
    </message>
    <message>
        <source>Explanation</source>
        <translation>说明</translation>
    </message>
    <message>
        <source>Details of the finding</source>
        <translation>发现的详情</translation>
    </message>
    <message>
        <source>What was checked</source>
        <translation>检查了什么</translation>
    </message>
    <message>
        <source>All findings</source>
        <translation>全部发现</translation>
    </message>
    <message>
        <source>Set aside</source>
        <translation>已排除</translation>
    </message>
    <message>
        <source>Least headroom</source>
        <translation>余量最少</translation>
    </message>
    <message>
        <source>Checked for NaN, Inf, saturation, device reports and indices out of range: {}</source>
        <translation>已检查 NaN、Inf、饱和、设备报告和索引越界：{}</translation>
    </message>
    <message>
        <source>Provisional, until the files are checked again: %1</source>
        <translation>暂定（文件尚未重新核对）：%1</translation>
    </message>
    <message>
        <source>tensor</source>
        <translation>个张量</translation>
    </message>
    <message>
        <source>Provisional, with %1 checked: %2</source>
        <translation>暂定（已检查 %1）：%2</translation>
    </message>
    <message>
        <source>no fault so far</source>
        <translation>目前未发现问题</translation>
    </message>
    <message>
        <source>Show the tensor</source>
        <translation>查看该张量</translation>
    </message>
    <message>
        <source>%1: the first %2 of %3</source>
        <translation>%1：共 %3 个，显示前 %2 个</translation>
    </message>
    <message>
        <source>%1 bits below the limit of %2</source>
        <translation>距 %2 的上限还有 %1 位</translation>
    </message>
</context>
<context>
    <name>PairView</name>
    <message>
        <source>Map of the run</source>
        <translation>本次运行的热图</translation>
    </message>
    <message>
        <source>Map of the reference</source>
        <translation>标杆的热图</translation>
    </message>
    <message>
        <source>Map of the difference</source>
        <translation>差值的热图</translation>
    </message>
    <message>
        <source>Difference</source>
        <translation>差值</translation>
    </message>
    <message>
        <source>Run (bars), reference (line)</source>
        <translation>运行（柱），标杆（线）</translation>
    </message>
    <message>
        <source>Differing element</source>
        <translation>不一致的元素</translation>
    </message>
    <message>
        <source>Choose a pair to see both tensors and their difference.</source>
        <translation>选择一对张量，以查看两者及其差值。</translation>
    </message>
    <message>
        <source>mean %1</source>
        <translation>均值 %1</translation>
    </message>
    <message>
        <source>norm %1</source>
        <translation>范数 %1</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Reference</source>
        <translation>标杆</translation>
    </message>
</context>
<context>
    <name>Pattern</name>
    <message>
        <source>batches</source>
        <translation>批次</translation>
    </message>
    <message>
        <source>batch</source>
        <translation>批次</translation>
    </message>
    <message>
        <source>channels</source>
        <translation>通道</translation>
    </message>
    <message>
        <source>channel</source>
        <translation>通道</translation>
    </message>
    <message>
        <source>rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>row</source>
        <translation>行</translation>
    </message>
    <message>
        <source>columns</source>
        <translation>列</translation>
    </message>
    <message>
        <source>column</source>
        <translation>列</translation>
    </message>
    <message>
        <source>elements</source>
        <translation>元素</translation>
    </message>
    <message>
        <source>element</source>
        <translation>个元素</translation>
    </message>
    <message>
        <source>axis-{} slices</source>
        <translation>轴 {} 的切片</translation>
    </message>
    <message>
        <source>axis-{} slice</source>
        <translation>轴 {} 的切片</translation>
    </message>
    <message>
        <source>the {} {} {}</source>
        <translation>{} {} 个{}</translation>
    </message>
    <message>
        <source>first</source>
        <translation>前</translation>
    </message>
    <message>
        <source>last</source>
        <translation>最后</translation>
    </message>
    <message>
        <source>{} {} to {}</source>
        <translation>{} {} 到 {}</translation>
    </message>
    <message>
        <source>{} of {} {}</source>
        <translation>{1} 个{2}中的 {0} 个</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>every element</source>
        <translation>全部元素</translation>
    </message>
    <message>
        <source>only </source>
        <translation>仅 </translation>
    </message>
    <message>
        <source> of </source>
        <translation>，</translation>
    </message>
    <message>
        <source>one run of {} from offset {}</source>
        <translation>从偏移 {1} 起连续的 {0}</translation>
    </message>
    <message>
        <source>{} only</source>
        <translation>仅{}</translation>
    </message>
    <message>
        <source>all of {}{}</source>
        <translation>{} 的全部{}</translation>
    </message>
    <message>
        <source> in every batch</source>
        <translation>，每个批次都是</translation>
    </message>
    <message>
        <source>everything above the diagonal</source>
        <translation>对角线以上的全部元素</translation>
    </message>
    <message>
        <source>whole row</source>
        <translation>个整行</translation>
    </message>
    <message>
        <source>scattered</source>
        <translation>零散分布</translation>
    </message>
    <message>
        <source>{}, within {}</source>
        <translation>{}，位于{}</translation>
    </message>
</context>
<context>
    <name>PortList</name>
    <message>
        <source>Inputs and outputs</source>
        <translation>输入和输出</translation>
    </message>
</context>
<context>
    <name>ProblemsModel</name>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Cause</source>
        <translation>原因</translation>
    </message>
</context>
<context>
    <name>ProfileStrips</name>
    <message>
        <source>Steps and ranks</source>
        <translation>迭代和 rank</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>迭代</translation>
    </message>
    <message>
        <source>Step %1, in the order of execution</source>
        <translation>迭代 %1，按执行顺序</translation>
    </message>
    <message>
        <source>In the order of execution</source>
        <translation>按执行顺序</translation>
    </message>
    <message>
        <source>rank %1</source>
        <translation>rank %1</translation>
    </message>
    <message>
        <source>Largest magnitude, against the limit of each tensor&apos;s type</source>
        <translation>最大绝对值，相对于各张量类型的上限</translation>
    </message>
    <message>
        <source>limit</source>
        <translation>上限</translation>
    </message>
    <message>
        <source>8 bits</source>
        <translation>8 位</translation>
    </message>
    <message>
        <source>16 or more</source>
        <translation>16 位以上</translation>
    </message>
</context>
<context>
    <name>QObject</name>
    <message>
        <source>Save as bundle</source>
        <translation>另存为数据包</translation>
    </message>
    <message>
        <source>Bundle (*.dscope)</source>
        <translation>数据包 (*.dscope)</translation>
    </message>
    <message>
        <source>One file that opens without the dump. It always has the names,
shapes and summaries of all tensors, and the graphs.</source>
        <translation>一个无需 dump 即可打开的文件。它总是包含
所有张量的名称、形状和统计摘要，以及计算图。</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>数值</translation>
    </message>
    <message>
        <source>Of the findings and their inputs</source>
        <translation>各项发现及其输入的</translation>
    </message>
    <message>
        <source>Of the watchpoints&apos; hits</source>
        <translation>监测点命中的</translation>
    </message>
    <message>
        <source>Of the selected operator</source>
        <translation>所选算子的</translation>
    </message>
    <message>
        <source>Budget for values</source>
        <translation>数值的大小预算</translation>
    </message>
    <message>
        <source>At most</source>
        <translation>最多</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>Paths of files</source>
        <translation>文件路径</translation>
    </message>
    <message>
        <source>Source lines</source>
        <translation>源码行</translation>
    </message>
    <message>
        <source>Choose a file…</source>
        <translation>选择文件…</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>迭代</translation>
    </message>
    <message>
        <source>Rank</source>
        <translation>Rank</translation>
    </message>
    <message>
        <source>Operator</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Tensor</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>Verdict</source>
        <translation>结论</translation>
    </message>
    <message>
        <source>Error</source>
        <translation>误差</translation>
    </message>
    <message>
        <source>The L2 norm of the difference over that of the reference; for integers, the share that differs</source>
        <translation>差值的 L2 范数除以标杆的 L2 范数；整数则为不同元素的比例</translation>
    </message>
    <message>
        <source>Added</source>
        <translation>新增误差</translation>
    </message>
    <message>
        <source>The error of an output beyond that of the inputs</source>
        <translation>输出误差超出输入误差的部分</translation>
    </message>
    <message>
        <source>Cosine</source>
        <translation>余弦</translation>
    </message>
    <message>
        <source>Max diff</source>
        <translation>最大差值</translation>
    </message>
    <message>
        <source>The largest absolute difference</source>
        <translation>最大的绝对差值</translation>
    </message>
    <message>
        <source>Outside</source>
        <translation>超差数</translation>
    </message>
    <message>
        <source>The number of elements out of tolerance</source>
        <translation>超出容差的元素个数</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>%1
against %2</source>
        <translation>%1
对应 %2</translation>
    </message>
    <message>
        <source>only in the run</source>
        <translation>仅在本次运行中</translation>
    </message>
    <message>
        <source>only in the reference</source>
        <translation>仅在标杆中</translation>
    </message>
    <message>
        <source>unchecked</source>
        <translation>未检查</translation>
    </message>
    <message>
        <source>set aside</source>
        <translation>已排除</translation>
    </message>
    <message>
        <source>equal</source>
        <translation>相等</translation>
    </message>
    <message>
        <source>close</source>
        <translation>接近</translation>
    </message>
    <message>
        <source>differs</source>
        <translation>不一致</translation>
    </message>
    <message>
        <source>Dump confi&amp;guration…</source>
        <translation>Dump 配置(&amp;G)…</translation>
    </message>
    <message>
        <source>max</source>
        <translation>最大</translation>
    </message>
    <message>
        <source>hit</source>
        <comment>badge</comment>
        <translation>命中</translation>
    </message>
    <message>
        <source>graph %1</source>
        <translation>图 %1</translation>
    </message>
    <message>
        <source>stream %1</source>
        <translation>流 %1</translation>
    </message>
    <message>
        <source>task %1</source>
        <translation>任务 %1</translation>
    </message>
    <message>
        <source>execution %1</source>
        <translation>第 %1 次执行</translation>
    </message>
    <message>
        <source>dumped after a kernel fault</source>
        <translation>kernel 故障后 dump</translation>
    </message>
    <message>
        <source>&amp;Language</source>
        <translation>语言(&amp;L)</translation>
    </message>
    <message>
        <source>As the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Picture (*.png)</source>
        <translation>图片 (*.png)</translation>
    </message>
    <message>
        <source>Vector picture (*.svg)</source>
        <translation>矢量图 (*.svg)</translation>
    </message>
    <message>
        <source>Save the picture</source>
        <translation>保存图片</translation>
    </message>
    <message>
        <source>Export the report</source>
        <translation>导出报告</translation>
    </message>
    <message>
        <source>Web page (*.html)</source>
        <translation>网页 (*.html)</translation>
    </message>
    <message>
        <source>Spreadsheet (*.csv)</source>
        <translation>电子表格 (*.csv)</translation>
    </message>
    <message>
        <source>JSON (*.json)</source>
        <translation>JSON (*.json)</translation>
    </message>
    <message>
        <source>subnormal</source>
        <translation>非规格化</translation>
    </message>
    <message>
        <source>overflow</source>
        <translation>溢出</translation>
    </message>
    <message>
        <source>overflow: %1 bits of headroom</source>
        <translation>溢出：余量 %1 位</translation>
    </message>
    <message>
        <source>Export the tensor</source>
        <translation>导出张量</translation>
    </message>
    <message>
        <source>NumPy array (*.npy)</source>
        <translation>NumPy 数组 (*.npy)</translation>
    </message>
    <message>
        <source>Export the tensors into a folder</source>
        <translation>把张量导出到文件夹</translation>
    </message>
    <message>
        <source>untyped</source>
        <translation>类型未知</translation>
    </message>
    <message>
        <source>some</source>
        <translation>有</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>saturated</source>
        <translation>饱和</translation>
    </message>
    <message>
        <source>%1 to %2</source>
        <translation>%1 到 %2</translation>
    </message>
    <message>
        <source>not scanned</source>
        <translation>未扫描</translation>
    </message>
    <message>
        <source>empty</source>
        <translation>空</translation>
    </message>
    <message>
        <source>raw bytes</source>
        <translation>原始字节</translation>
    </message>
    <message>
        <source>Categories of tensors</source>
        <translation>张量类别</translation>
    </message>
    <message>
        <source>Each field is a list of globs, separated by commas, in any letter case. A tensor is in the category if its operator matches both the types and the names, or if its argument matches.</source>
        <translation>每一栏是用英文逗号分隔的通配符列表，不区分大小写。张量的算子同时匹配类型和名称，或者它的参数匹配，即属于该类别。</translation>
    </message>
    <message>
        <source>&amp;Category</source>
        <translation>类别(&amp;C)</translation>
    </message>
    <message>
        <source>Operator &amp;types</source>
        <translation>算子类型(&amp;T)</translation>
    </message>
    <message>
        <source>Operator &amp;names</source>
        <translation>算子名称(&amp;N)</translation>
    </message>
    <message>
        <source>Or &amp;arguments</source>
        <translation>或参数(&amp;A)</translation>
    </message>
    <message>
        <source>&amp;Except names</source>
        <translation>排除的名称(&amp;E)</translation>
    </message>
    <message>
        <source>edit categories</source>
        <translation>编辑类别</translation>
    </message>
    <message>
        <source>%1 above</source>
        <translation>%1高于</translation>
    </message>
    <message>
        <source>%1 below</source>
        <translation>%1低于</translation>
    </message>
    <message>
        <source>%1 at least</source>
        <translation>%1不低于</translation>
    </message>
</context>
<context>
    <name>RequestForm</name>
    <message>
        <source>&amp;Format</source>
        <translation>格式(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Dump</source>
        <translation>Dump 内容(&amp;D)</translation>
    </message>
    <message>
        <source>Tensors</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>Statistics</source>
        <translation>统计量</translation>
    </message>
    <message>
        <source>Operators that overflow</source>
        <translation>溢出的算子</translation>
    </message>
    <message>
        <source>The operator that fails</source>
        <translation>出错的算子</translation>
    </message>
    <message>
        <source>All. Or one name, scope or glob on each line</source>
        <translation>全部。或每行一个名称、作用域或通配符</translation>
    </message>
    <message>
        <source>Op&amp;erators</source>
        <translation>算子(&amp;E)</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>The direct ones</source>
        <translation>直接上游</translation>
    </message>
    <message>
        <source>Up to %1 operators back</source>
        <translation>向上最多 %1 个算子</translation>
    </message>
    <message>
        <source>&amp;Producers</source>
        <translation>上游算子(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Tensors</source>
        <translation>张量(&amp;T)</translation>
    </message>
    <message>
        <source>Inputs</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>Inputs and outputs</source>
        <translation>输入和输出</translation>
    </message>
    <message>
        <source>Step&amp;s</source>
        <translation>迭代(&amp;S)</translation>
    </message>
    <message>
        <source>All. Or such as 0|5-8</source>
        <translation>全部。或例如 0|5-8</translation>
    </message>
    <message>
        <source>&amp;Ranks</source>
        <translation>Rank(&amp;R)</translation>
    </message>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>Dump pat&amp;h</source>
        <translation>Dump 路径(&amp;H)</translation>
    </message>
    <message>
        <source>On the machine that runs the job</source>
        <translation>运行任务的机器上的路径</translation>
    </message>
    <message>
        <source>&amp;Model</source>
        <translation>模型(&amp;M)</translation>
    </message>
    <message>
        <source>As the graph or the dump names it</source>
        <translation>与计算图或 dump 中的名称一致</translation>
    </message>
</context>
<context>
    <name>ReviewView</name>
    <message>
        <source>Would be dumped  %1</source>
        <translation>将被 dump  %1</translation>
    </message>
    <message>
        <source>Missing from the dump  %1</source>
        <translation>dump 中缺少  %1</translation>
    </message>
</context>
<context>
    <name>ScopeModel</name>
    <message>
        <source>All scopes</source>
        <translation>全部作用域</translation>
    </message>
    <message>
        <source>%1
%2 of %3 tensors are known to hold NaN, Inf or saturated values</source>
        <translation>%1
%3 个张量中已知有 %2 个含有 NaN、Inf 或饱和值</translation>
    </message>
</context>
<context>
    <name>ScopePanel</name>
    <message>
        <source>Watch this scope…</source>
        <translation>监测此作用域…</translation>
    </message>
</context>
<context>
    <name>ScopeView</name>
    <message>
        <source>Scopes</source>
        <translation>作用域</translation>
    </message>
</context>
<context>
    <name>Session</name>
    <message>
        <source>Another file is still being written; wait for it, or cancel it.</source>
        <translation>另一个文件仍在写入；请等待或取消。</translation>
    </message>
</context>
<context>
    <name>SiblingsTab</name>
    <message>
        <source>Small map %1</source>
        <translation>小热图 %1</translation>
    </message>
</context>
<context>
    <name>TableView</name>
    <message>
        <source>… and %1 more rows
</source>
        <translation>… 另有 %1 行
</translation>
    </message>
</context>
<context>
    <name>TensorView</name>
    <message>
        <source>only statistics were dumped</source>
        <translation>只 dump 了统计量</translation>
    </message>
    <message>
        <source>its values were not dumped</source>
        <translation>它的数值没有 dump</translation>
    </message>
    <message>
        <source>its file could not be read</source>
        <translation>它的文件无法读取</translation>
    </message>
    <message>
        <source>its values were left out of the bundle</source>
        <translation>它的数值未放入数据包</translation>
    </message>
    <message>
        <source>its element type is unknown</source>
        <translation>它的元素类型未知</translation>
    </message>
    <message>
        <source>its element type cannot be decoded</source>
        <translation>它的元素类型无法解码</translation>
    </message>
    <message>
        <source>it is empty</source>
        <translation>它是空张量</translation>
    </message>
</context>
<context>
    <name>TensorsPanel</name>
    <message>
        <source>Tensors</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>Watch this operator…</source>
        <translation>监测此算子…</translation>
    </message>
    <message>
        <source>Set type, shape and layout…</source>
        <translation>设置类型、形状和格式…</translation>
    </message>
    <message>
        <source>Export selected &amp;tensors…</source>
        <translation>导出所选张量(&amp;T)…</translation>
    </message>
    <message>
        <source>No tensor matches so far.</source>
        <translation>目前没有匹配的张量。</translation>
    </message>
    <message>
        <source>No tensor matches the search and the filters.</source>
        <translation>没有符合搜索和筛选条件的张量。</translation>
    </message>
    <message>
        <source>Nothing was checked. </source>
        <translation>没有检查任何内容。</translation>
    </message>
    <message>
        <source>Looking for dump files…</source>
        <translation>正在查找 dump 文件…</translation>
    </message>
    <message>
        <source>Stopped before anything was read.</source>
        <translation>还没读到任何内容就已停止。</translation>
    </message>
</context>
<context>
    <name>TopBar</name>
    <message>
        <source>Back</source>
        <translation>后退</translation>
    </message>
    <message>
        <source>Forward</source>
        <translation>前进</translation>
    </message>
    <message>
        <source>All steps</source>
        <translation>全部迭代</translation>
    </message>
    <message>
        <source>Step %1</source>
        <translation>迭代 %1</translation>
    </message>
    <message>
        <source>All ranks</source>
        <translation>全部 rank</translation>
    </message>
    <message>
        <source>Rank %1</source>
        <translation>Rank %1</translation>
    </message>
    <message>
        <source>Follow</source>
        <translation>跟踪</translation>
    </message>
    <message>
        <source>Keep reading and checking the files that a running job writes</source>
        <translation>持续读取并检查运行中的任务写出的文件</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>搜索</translation>
    </message>
    <message>
        <source>Search operators, types and layouts (Ctrl+K)</source>
        <translation>搜索算子、类型和格式 (Ctrl+K)</translation>
    </message>
    <message>
        <source>Only bad values</source>
        <translation>只看异常值</translation>
    </message>
    <message>
        <source>Show only tensors with NaN, Inf or saturated values</source>
        <translation>只显示含有 NaN、Inf 或饱和值的张量</translation>
    </message>
    <message>
        <source>&amp;Search</source>
        <translation>搜索(&amp;S)</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Resume the scan</source>
        <translation>继续扫描</translation>
    </message>
</context>
<context>
    <name>TrendPlot</name>
    <message>
        <source>Over steps</source>
        <translation>随迭代变化</translation>
    </message>
    <message>
        <source>Over ranks</source>
        <translation>随 rank 变化</translation>
    </message>
    <message>
        <source>max</source>
        <translation>最大</translation>
    </message>
    <message>
        <source>mean</source>
        <translation>均值</translation>
    </message>
    <message>
        <source>min</source>
        <translation>最小</translation>
    </message>
    <message>
        <source>norm (right)</source>
        <translation>范数（右轴）</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>迭代 %1</translation>
    </message>
    <message>
        <source>rank %1</source>
        <translation>rank %1</translation>
    </message>
</context>
<context>
    <name>ValueGrid</name>
    <message>
        <source>Values</source>
        <translation>数值</translation>
    </message>
</context>
<context>
    <name>WatchController</name>
    <message>
        <source>add watchpoint</source>
        <translation>添加监测点</translation>
    </message>
    <message>
        <source>edit watchpoint</source>
        <translation>编辑监测点</translation>
    </message>
    <message>
        <source>add recommended watchpoints</source>
        <translation>添加推荐的监测点</translation>
    </message>
</context>
<context>
    <name>WatchpointEditor</name>
    <message>
        <source>New watchpoint</source>
        <translation>新建监测点</translation>
    </message>
    <message>
        <source>Edit watchpoint</source>
        <translation>编辑监测点</translation>
    </message>
    <message>
        <source>&amp;Name</source>
        <translation>名称(&amp;N)</translation>
    </message>
    <message>
        <source>Status</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>&amp;Hit when</source>
        <translation>命中条件(&amp;H)</translation>
    </message>
    <message>
        <source>All. Or one name, scope or glob on each line</source>
        <translation>全部。或每行一个名称、作用域或通配符</translation>
    </message>
    <message>
        <source>Pick a scope…</source>
        <translation>选择作用域…</translation>
    </message>
    <message>
        <source>&amp;Operators</source>
        <translation>算子(&amp;O)</translation>
    </message>
    <message>
        <source>Inputs</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>Inputs and outputs</source>
        <translation>输入和输出</translation>
    </message>
    <message>
        <source>Any</source>
        <translation>任意</translation>
    </message>
    <message>
        <source> or </source>
        <translation> 或 </translation>
    </message>
    <message>
        <source>Operator &amp;types</source>
        <translation>算子类型(&amp;T)</translation>
    </message>
    <message>
        <source>All. Or such as MatMul, Conv*</source>
        <translation>全部。或例如 MatMul, Conv*</translation>
    </message>
    <message>
        <source>&amp;Category</source>
        <translation>类别(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Direction</source>
        <translation>方向(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Steps</source>
        <translation>迭代(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Ranks</source>
        <translation>Rank(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Graphs</source>
        <translation>图(&amp;G)</translation>
    </message>
    <message>
        <source>All. Or such as 0|5-8</source>
        <translation>全部。或例如 0|5-8</translation>
    </message>
    <message>
        <source>not used</source>
        <translation>不使用</translation>
    </message>
    <message>
        <source>a number, such as 1e4</source>
        <translation>一个数，例如 1e4</translation>
    </message>
    <message>
        <source>Pick a scope</source>
        <translation>选择作用域</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not a number such as 0.5 or 1e-9</source>
        <translation>“%1”不是 0.5 或 1e-9 这样的数</translation>
    </message>
    <message>
        <source>another watchpoint has this name</source>
        <translation>已有同名的监测点</translation>
    </message>
    <message>
        <source>Fill in</source>
        <translation>请填写</translation>
    </message>
    <message>
        <source>Applies to %1 of %2 tensors.</source>
        <translation>适用于 %2 个张量中的 %1 个。</translation>
    </message>
</context>
<context>
    <name>WatchpointsPanel</name>
    <message>
        <source>Watchpoints</source>
        <translation>监测点</translation>
    </message>
    <message>
        <source>A watchpoint checks tensors for NaN, for values past a threshold, or for how they change between steps.
Add one, or start with the recommended set.</source>
        <translation>监测点用来检查张量是否含有 NaN、是否超过阈值，或在迭代之间如何变化。
请添加一个，或从推荐的一组开始。</translation>
    </message>
    <message>
        <source>&amp;Add watchpoint…</source>
        <translation>添加监测点(&amp;A)…</translation>
    </message>
    <message>
        <source>&amp;Recommended</source>
        <translation>推荐(&amp;R)</translation>
    </message>
    <message>
        <source>Add watchpoints for the usual faults</source>
        <translation>为常见故障添加监测点</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Duplicate</source>
        <translation>复制一份</translation>
    </message>
    <message>
        <source>duplicate watchpoint</source>
        <translation>复制监测点</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>delete watchpoint</source>
        <translation>删除监测点</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Watchpoints (*.toml)</source>
        <translation>监测点 (*.toml)</translation>
    </message>
    <message>
        <source>&amp;Load…</source>
        <translation>载入(&amp;L)…</translation>
    </message>
    <message>
        <source>Load watchpoints</source>
        <translation>载入监测点</translation>
    </message>
    <message>
        <source>load watchpoints</source>
        <translation>载入监测点</translation>
    </message>
    <message>
        <source>&amp;Save…</source>
        <translation>保存(&amp;S)…</translation>
    </message>
    <message>
        <source>Save watchpoints</source>
        <translation>保存监测点</translation>
    </message>
    <message>
        <source>Wrote {}</source>
        <translation>已写入 {}</translation>
    </message>
    <message>
        <source>&amp;Categories…</source>
        <translation>类别(&amp;C)…</translation>
    </message>
</context>
<context>
    <name>WelcomePage</name>
    <message>
        <source>Recent</source>
        <translation>最近</translation>
    </message>
    <message>
        <source>Recent dumps</source>
        <translation>最近的 dump</translation>
    </message>
    <message>
        <source>Open a tensor dump from Ascend (CANN), MindSpore or msprobe: a run&apos;s folder, any folder above or inside it, or a single file. You can also drop it on this window. Nothing is converted, and nothing is written into the dump.</source>
        <translation>打开昇腾（CANN）、MindSpore 或 msprobe 的张量 dump：一次运行的文件夹、它的任意上级或下级文件夹，或单个文件。也可以直接拖到本窗口。无需转换，也不会向 dump 写入任何内容。</translation>
    </message>
</context>
<context>
    <name>dumpscope</name>
    <message>
        <source>Reading the bundle</source>
        <translation>正在读取数据包</translation>
    </message>
    <message>
        <source>Comparing values</source>
        <translation>正在比对数值</translation>
    </message>
    <message>
        <source>the two sides have no figure in common</source>
        <translation>两边没有共同的统计量</translation>
    </message>
    <message>
        <source>give a number that is not negative, such as 0.01 or 1%</source>
        <translation>请填写非负数，例如 0.01 或 1%</translation>
    </message>
    <message>
        <source>its file could not be read</source>
        <translation>它的文件无法读取</translation>
    </message>
    <message>
        <source>its padding is unknown</source>
        <translation>它的填充未知</translation>
    </message>
    <message>
        <source>Overflow in {}</source>
        <translation>{} 发生溢出</translation>
    </message>
    <message>
        <source>Run this operator in float32 or bfloat16, or scale its inputs down first. In the backward pass, lower the loss scale.</source>
        <translation>用 float32 或 bfloat16 运行该算子，或先缩小它的输入。若在反向传播中，请降低 loss scale。</translation>
    </message>
    <message>
        <source>Overflowing cast in {}</source>
        <translation>{} 的类型转换溢出</translation>
    </message>
    <message>
        <source>Keep this tensor in the wider type, or scale or clamp it before the cast.</source>
        <translation>让该张量保持较宽的类型，或在转换前缩放或截断。</translation>
    </message>
    <message>
        <source>Saturation in {}</source>
        <translation>{} 发生饱和</translation>
    </message>
    <message>
        <source>This chip clips where others give Inf. Run the operator in float32, or scale its inputs down.</source>
        <translation>其他芯片给出 Inf 之处，这款芯片会截断。请用 float32 运行该算子，或缩小它的输入。</translation>
    </message>
    <message>
        <source>Division by zero in {}</source>
        <translation>{} 除以零</translation>
    </message>
    <message>
        <source>Guard the denominator with a small epsilon or a lower bound, and find out why it is zero.</source>
        <translation>给分母加上很小的 epsilon 或下限，并查明它为何为零。</translation>
    </message>
    <message>
        <source>Log or root of a non-positive value in {}</source>
        <translation>{} 对非正数取对数或开方</translation>
    </message>
    <message>
        <source>Clamp the argument to a small positive value, or use a fused form such as log-softmax.</source>
        <translation>把参数限制为很小的正数，或改用 log-softmax 等融合形式。</translation>
    </message>
    <message>
        <source>Fully masked row in {}</source>
        <translation>{} 中有整行被掩码</translation>
    </message>
    <message>
        <source>Leave one position of each row unmasked, or mask with a large finite value and zero the row afterwards.</source>
        <translation>每行至少保留一个不掩码的位置，或用绝对值很大的有限值做掩码，之后再把该行置零。</translation>
    </message>
    <message>
        <source>NaN made in {}</source>
        <translation>{} 产生了 NaN</translation>
    </message>
    <message>
        <source>Look at the inputs at the first offending element, and try the operator in float32.</source>
        <translation>查看第一个异常元素处的输入，并尝试用 float32 运行该算子。</translation>
    </message>
    <message>
        <source>Unwritten memory read in {}</source>
        <translation>{} 读取了未写入的内存</translation>
    </message>
    <message>
        <source>Create the buffer with zeros, or write all of it before it is used.</source>
        <translation>用零初始化缓冲区，或在使用前全部写入。</translation>
    </message>
    <message>
        <source>Overflow in the collective {}</source>
        <translation>集合通信 {} 发生溢出</translation>
    </message>
    <message>
        <source>Divide by the number of ranks before the sum, or reduce in float32.</source>
        <translation>求和前先除以 rank 数，或用 float32 归约。</translation>
    </message>
    <message>
        <source>Bad values from another rank in {}</source>
        <translation>{} 收到来自其他 rank 的异常值</translation>
    </message>
    <message>
        <source>The origin is on a rank that was not dumped, or not opened.</source>
        <translation>源头在没有 dump 或没有打开的 rank 上。</translation>
    </message>
    <message>
        <source>Bad values arrive at {}</source>
        <translation>异常值进入 {}</translation>
    </message>
    <message>
        <source>Check what feeds this input: the data, the checkpoint, or an operator that was not dumped.</source>
        <translation>检查这个输入的来源：数据、checkpoint，或没有 dump 的算子。</translation>
    </message>
    <message>
        <source>Values changed on the way to {}</source>
        <translation>数值在传到 {} 的途中被改动</translation>
    </message>
    <message>
        <source>Suspect memory reuse, a missing wait between streams, or an operator that writes in place or out of bounds.</source>
        <translation>请排查内存复用、流之间缺少同步，或原地写入、越界写入的算子。</translation>
    </message>
    <message>
        <source>The device reports an overflow in {}</source>
        <translation>设备报告 {} 溢出</translation>
    </message>
    <message>
        <source>An intermediate result overflowed. Run this operator in float32, or scale its inputs down.</source>
        <translation>中间结果溢出。请用 float32 运行该算子，或缩小它的输入。</translation>
    </message>
    <message>
        <source>Index out of range in {}</source>
        <translation>{} 的索引越界</translation>
    </message>
    <message>
        <source>Check the data against the size of the table: the vocabulary, added tokens and padding ids.</source>
        <translation>对照表的大小检查数据：词表、新增的 token 和填充 id。</translation>
    </message>
    <message>
        <source>Bad values in {}</source>
        <translation>{} 含有异常值</translation>
    </message>
    <message>
        <source>A saved array does not say what made it. Dump the run&apos;s operators to find the origin.</source>
        <translation>单独保存的数组不记录来源。请 dump 整个运行的算子以找到源头。</translation>
    </message>
    <message>
        <source> not dumped</source>
        <translation> 没有 dump</translation>
    </message>
    <message>
        <source>rank {} lacks {}</source>
        <translation>rank {} 缺少{}</translation>
    </message>
    <message>
        <source>Reading headers</source>
        <translation>正在读取文件头</translation>
    </message>
    <message>
        <source>Exporting</source>
        <translation>正在导出</translation>
    </message>
    <message>
        <source>Scanning values</source>
        <translation>正在扫描数值</translation>
    </message>
    <message>
        <source>saturated</source>
        <translation>饱和</translation>
    </message>
    <message>
        <source>{} = {}{}   bits {}   file offset {}</source>
        <translation>{} = {}{}   位模式 {}   文件偏移 {}</translation>
    </message>
    <message>
        <source>padding</source>
        <translation>填充</translation>
    </message>
    <message>
        <source>, differs by </source>
        <translation>，相差 </translation>
    </message>
    <message>
        <source>the dump has no values of this tensor in the previous step</source>
        <translation>dump 中没有该张量在上一个迭代的数值</translation>
    </message>
    <message>
        <source>this tensor had another shape in the previous step</source>
        <translation>该张量在上一个迭代的形状不同</translation>
    </message>
    <message>
        <source>{} ({}) holds {}</source>
        <translation>{}（{}）包含{}</translation>
    </message>
    <message>
        <source>Bundles</source>
        <translation>数据包</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Bytes</source>
        <translation>字节数</translation>
    </message>
    <message>
        <source>Holds</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>Hits</source>
        <translation>命中</translation>
    </message>
    <message>
        <source>Watchpoint</source>
        <translation>监测点</translation>
    </message>
    <message>
        <source>Role</source>
        <translation>角色</translation>
    </message>
    <message>
        <source>Measured</source>
        <translation>实测</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>Unchecked</source>
        <translation>未检查</translation>
    </message>
    <message>
        <source>Reason</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Expected</source>
        <translation>预期之内</translation>
    </message>
    <message>
        <source>Watchpoints: </source>
        <translation>监测点：</translation>
    </message>
    <message>
        <source>watchpoint report</source>
        <translation>监测点报告</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>迭代</translation>
    </message>
    <message>
        <source>Rank</source>
        <translation>Rank</translation>
    </message>
    <message>
        <source>Operator</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>I/O</source>
        <translation>输入/输出</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Dump: {}{} ({})</source>
        <translation>Dump：{}{}（{}）</translation>
    </message>
    <message>
        <source> and </source>
        <translation> 和 </translation>
    </message>
    <message>
        <source>other path</source>
        <translation>个其他路径</translation>
    </message>
    <message>
        <source>Limits: {}</source>
        <translation>局限：{}</translation>
    </message>
    <message>
        <source>Problems</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Cause</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Pairs</source>
        <translation>张量对</translation>
    </message>
    <message>
        <source>Agreement</source>
        <translation>结论</translation>
    </message>
    <message>
        <source>Error</source>
        <translation>误差</translation>
    </message>
    <message>
        <source>Cosine</source>
        <translation>余弦</translation>
    </message>
    <message>
        <source>Outside</source>
        <translation>超差数</translation>
    </message>
    <message>
        <source>Operators that add most error</source>
        <translation>引入误差最多的算子</translation>
    </message>
    <message>
        <source>Added</source>
        <translation>新增误差</translation>
    </message>
    <message>
        <source>Unmatched</source>
        <translation>未匹配</translation>
    </message>
    <message>
        <source>Only in</source>
        <translation>仅在</translation>
    </message>
    <message>
        <source>Inputs and weights</source>
        <translation>输入和权重</translation>
    </message>
    <message>
        <source>What happened</source>
        <translation>情况</translation>
    </message>
    <message>
        <source>Tensors</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>comparison</source>
        <translation>比对</translation>
    </message>
    <message>
        <source>Reference: {} ({})</source>
        <translation>标杆：{}（{}）</translation>
    </message>
    <message>
        <source>For the pairs, narrow them with --op, or write CSV, JSON or HTML.</source>
        <translation>要查看张量对，请用 --op 缩小范围，或输出 CSV、JSON 或 HTML。</translation>
    </message>
    <message>
        <source>In the run</source>
        <translation>本次运行</translation>
    </message>
    <message>
        <source>In the reference</source>
        <translation>标杆</translation>
    </message>
    <message>
        <source>Kernel faults</source>
        <translation>Kernel 故障</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>Stream</source>
        <translation>流</translation>
    </message>
    <message>
        <source>Task</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Set aside</source>
        <translation>已排除</translation>
    </message>
    <message>
        <source>First element</source>
        <translation>首个元素</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>源码</translation>
    </message>
    <message>
        <source>Remedy</source>
        <translation>建议</translation>
    </message>
    <message>
        <source>Next step</source>
        <translation>下一步</translation>
    </message>
    <message>
        <source>Confidence</source>
        <translation>可信度</translation>
    </message>
    <message>
        <source>diagnosis</source>
        <translation>诊断</translation>
    </message>
    <message>
        <source>Nodes</source>
        <translation>节点</translation>
    </message>
    <message>
        <source>Graph</source>
        <translation>计算图</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Inputs</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>No graph was found, and no dump to infer one from</source>
        <translation>没有找到计算图，也没有可供推断的 dump</translation>
    </message>
    <message>
        <source>{} with {}</source>
        <translation>{}，共 {}</translation>
    </message>
    <message>
        <source>graph</source>
        <translation>张计算图</translation>
    </message>
    <message>
        <source>node</source>
        <translation>个节点</translation>
    </message>
    <message>
        <source>The edges are inferred from equal contents of outputs and inputs, in one step of one rank.</source>
        <translation>边是根据一个 rank 的一个迭代中输出与输入内容相同推断的。</translation>
    </message>
    <message>
        <source>Histograms</source>
        <translation>直方图</translation>
    </message>
    <message>
        <source>Nothing was checked</source>
        <translation>没有检查任何内容</translation>
    </message>
    <message>
        <source>{}, {} with NaN or Inf{}</source>
        <translation>{}，{} 个含有 NaN 或 Inf{}</translation>
    </message>
    <message>
        <source>tensor</source>
        <translation>个张量</translation>
    </message>
    <message>
        <source>, {} unknown</source>
        <translation>，{} 个未知</translation>
    </message>
    <message>
        <source>Shape</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>Layout</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>Zeros</source>
        <translation>零值</translation>
    </message>
    <message>
        <source>Min</source>
        <translation>最小</translation>
    </message>
    <message>
        <source>Max</source>
        <translation>最大</translation>
    </message>
    <message>
        <source>Mean</source>
        <translation>均值</translation>
    </message>
    <message>
        <source>Std</source>
        <translation>标准差</translation>
    </message>
    <message>
        <source>Histogram</source>
        <translation>直方图</translation>
    </message>
    <message>
        <source>Pattern</source>
        <translation>分布规律</translation>
    </message>
    <message>
        <source> exported</source>
        <translation>已导出</translation>
    </message>
    <message>
        <source>; {} could not be</source>
        <translation>；{} 个无法导出</translation>
    </message>
    <message>
        <source>Writing</source>
        <translation>正在写入</translation>
    </message>
    <message>
        <source>maximum</source>
        <translation>最大值</translation>
    </message>
    <message>
        <source>minimum</source>
        <translation>最小值</translation>
    </message>
    <message>
        <source>maximum - minimum</source>
        <translation>最大值 - 最小值</translation>
    </message>
    <message>
        <source>largest magnitude</source>
        <translation>最大绝对值</translation>
    </message>
    <message>
        <source>mean</source>
        <translation>均值</translation>
    </message>
    <message>
        <source>mean magnitude</source>
        <translation>绝对值均值</translation>
    </message>
    <message>
        <source>standard deviation</source>
        <translation>标准差</translation>
    </message>
    <message>
        <source>% zeros</source>
        <translation>零值百分比</translation>
    </message>
    <message>
        <source>% saturated</source>
        <translation>饱和值百分比</translation>
    </message>
    <message>
        <source>% subnormal</source>
        <translation>非规格化数百分比</translation>
    </message>
    <message>
        <source>bits of headroom</source>
        <translation>余量位数</translation>
    </message>
    <message>
        <source>% in range</source>
        <translation>范围内百分比</translation>
    </message>
    <message>
        <source>norm / previous norm</source>
        <translation>范数 / 上一个范数</translation>
    </message>
    <message>
        <source>mean change / mean previous magnitude</source>
        <translation>平均变化量 / 上一个绝对值均值</translation>
    </message>
    <message>
        <source>Compares one figure of the finite elements with a threshold.</source>
        <translation>把有限元素的一个统计量与阈值比较。</translation>
    </message>
    <message>
        <source>added to the divisor</source>
        <translation>加到除数上的值</translation>
    </message>
    <message>
        <source>Has NaN</source>
        <translation>含有 NaN</translation>
    </message>
    <message>
        <source>Any element is NaN.</source>
        <translation>任一元素为 NaN。</translation>
    </message>
    <message>
        <source>Has Inf</source>
        <translation>含有 Inf</translation>
    </message>
    <message>
        <source>Any element is +Inf or -Inf.</source>
        <translation>任一元素为 +Inf 或 -Inf。</translation>
    </message>
    <message>
        <source>The device flagged an overflow</source>
        <translation>设备报告了溢出</translation>
    </message>
    <message>
        <source>An Opdebug record names the operator.</source>
        <translation>Opdebug 记录指向该算子。</translation>
    </message>
    <message>
        <source>device overflow</source>
        <translation>设备溢出</translation>
    </message>
    <message>
        <source>Maximum above</source>
        <translation>最大值高于</translation>
    </message>
    <message>
        <source>Maximum below</source>
        <translation>最大值低于</translation>
    </message>
    <message>
        <source>Minimum above</source>
        <translation>最小值高于</translation>
    </message>
    <message>
        <source>Minimum below</source>
        <translation>最小值低于</translation>
    </message>
    <message>
        <source>Spread above</source>
        <translation>极差高于</translation>
    </message>
    <message>
        <source>Spread below</source>
        <translation>极差低于</translation>
    </message>
    <message>
        <source>Mean above</source>
        <translation>均值高于</translation>
    </message>
    <message>
        <source>Mean below</source>
        <translation>均值低于</translation>
    </message>
    <message>
        <source>Deviation above</source>
        <translation>标准差高于</translation>
    </message>
    <message>
        <source>Deviation below</source>
        <translation>标准差低于</translation>
    </message>
    <message>
        <source>Has NaN or Inf</source>
        <translation>含有 NaN 或 Inf</translation>
    </message>
    <message>
        <source>Any element is NaN, +Inf or -Inf.</source>
        <translation>任一元素为 NaN、+Inf 或 -Inf。</translation>
    </message>
    <message>
        <source>NaN or Inf</source>
        <translation>NaN 或 Inf</translation>
    </message>
    <message>
        <source>Badly initialised</source>
        <translation>初始化异常</translation>
    </message>
    <message>
        <source>Any of these holds in the first dumped step.</source>
        <translation>在第一个已 dump 的迭代中，以下任一条成立。</translation>
    </message>
    <message>
        <source>Too large</source>
        <translation>过大</translation>
    </message>
    <message>
        <source>Any of these holds for the finite elements.</source>
        <translation>对有限元素，以下任一条成立。</translation>
    </message>
    <message>
        <source>Too small</source>
        <translation>过小</translation>
    </message>
    <message>
        <source>All zero</source>
        <translation>全零</translation>
    </message>
    <message>
        <source>At least this share of the elements is exactly zero.</source>
        <translation>至少这一比例的元素恰好为零。</translation>
    </message>
    <message>
        <source>Changed too much</source>
        <translation>变化过大</translation>
    </message>
    <message>
        <source>Compares each element with its value in the previous step.</source>
        <translation>把每个元素与它在上一个迭代的值比较。</translation>
    </message>
    <message>
        <source>Changed too little</source>
        <translation>变化过小</translation>
    </message>
    <message>
        <source>Not changed</source>
        <translation>没有变化</translation>
    </message>
    <message>
        <source>Every element is within the tolerance of its value in the previous step.</source>
        <translation>每个元素与上一个迭代的值之差都在容差之内。</translation>
    </message>
    <message>
        <source>relative tolerance</source>
        <translation>相对容差</translation>
    </message>
    <message>
        <source>absolute tolerance</source>
        <translation>绝对容差</translation>
    </message>
    <message>
        <source>NaN equals NaN</source>
        <translation>NaN 视为相等</translation>
    </message>
    <message>
        <source>Range</source>
        <translation>范围</translation>
    </message>
    <message>
        <source>Any of these holds. A bound that is left out is infinite.</source>
        <translation>以下任一条成立。未填写的边界视为无穷。</translation>
    </message>
    <message>
        <source>range from</source>
        <translation>范围下限</translation>
    </message>
    <message>
        <source>range to</source>
        <translation>范围上限</translation>
    </message>
    <message>
        <source>Largest magnitude above</source>
        <translation>最大绝对值高于</translation>
    </message>
    <message>
        <source>Saturated</source>
        <translation>饱和</translation>
    </message>
    <message>
        <source>Elements are at the largest value of their type, where some chips clamp an overflow.</source>
        <translation>元素处于其类型的最大值；有些芯片会把溢出截断到这个值。</translation>
    </message>
    <message>
        <source>Many subnormals</source>
        <translation>非规格化数过多</translation>
    </message>
    <message>
        <source>Elements are so small that they have lost precision.</source>
        <translation>元素小到已经损失精度。</translation>
    </message>
    <message>
        <source>Little headroom left</source>
        <translation>余量不足</translation>
    </message>
    <message>
        <source>The largest magnitude is within a few doublings of overflow.</source>
        <translation>最大绝对值再翻几倍就会溢出。</translation>
    </message>
    <message>
        <source>Norm grew</source>
        <translation>范数增长</translation>
    </message>
    <message>
        <source>The L2 norm is this many times that of the previous step.</source>
        <translation>L2 范数达到上一个迭代的这么多倍。</translation>
    </message>
    <message>
        <source>Checking values</source>
        <translation>正在检查数值</translation>
    </message>
    <message>
        <source>{} against {}</source>
        <translation>{} 对 {}</translation>
    </message>
    <message>
        <source>Adding most error</source>
        <translation>引入误差最多的</translation>
    </message>
</context>
<context>
    <name>dumpscope::Explainer</name>
    <message>
        <source>nothing bad shows in what was dumped of it.</source>
        <translation>已 dump 的部分没有异常。</translation>
    </message>
    <message>
        <source>none of its values were dumped.</source>
        <translation>它的数值都没有 dump。</translation>
    </message>
    <message>
        <source> The device flagged it: {}.</source>
        <translation>设备也报告了它：{}。</translation>
    </message>
    <message>
        <source> The logical shape is unknown, so some of them may be padding.</source>
        <translation>逻辑形状未知，其中一部分可能是填充。</translation>
    </message>
    <message>
        <source>Dump the values of this operator{} to see the offending elements.</source>
        <translation>{}dump 该算子的数值，即可看到出问题的元素。</translation>
    </message>
    <message>
        <source>Bundle the values of this operator to see the offending elements.</source>
        <translation>把该算子的数值打入数据包，即可看到出问题的元素。</translation>
    </message>
    <message>
        <source>, from {},</source>
        <translation>（来自 {}）</translation>
    </message>
    <message>
        <source>Dump the inputs of this operator too{}.</source>
        <translation>请{}同时 dump 该算子的输入。</translation>
    </message>
    <message>
        <source>an input holds what was in its buffer before; {}.</source>
        <translation>某个输入仍是缓冲区里原有的内容；{}。</translation>
    </message>
    <message>
        <source>the denominator{} is zero; {}.</source>
        <translation>分母{}为零；{}。</translation>
    </message>
    <message>
        <source>the denominator was not dumped, but a zero or tiny one does this: {}.</source>
        <translation>分母没有 dump，但分母为零或极小时正是如此：{}。</translation>
    </message>
    <message>
        <source>.</source>
        <translation>。</translation>
    </message>
    <message>
        <source>the argument{} holds {}; {}.</source>
        <translation>参数{}含有 {}；{}。</translation>
    </message>
    <message>
        <source>where every score of a row is -Inf, softmax divides zero by zero; {}.</source>
        <translation>一行分数全为 -Inf 时，softmax 会计算零除以零；{}。</translation>
    </message>
    <message>
        <source>nothing that was dumped before it explains it; </source>
        <translation>在它之前 dump 的内容都不能解释它；</translation>
    </message>
    <message>
        <source> These inputs alone cannot do that: suspect a scalar argument, or a write to its memory.</source>
        <translation>仅凭这些输入不会如此：请检查标量参数，或是否有别处写入了它的内存。</translation>
    </message>
    <message>
        <source>{}. Weights are saved after the step, so it was spoilt in this step or before.</source>
        <translation>{}。权重在迭代结束后保存，因此它是在本次迭代或更早被破坏的。</translation>
    </message>
    <message>
        <source>Dump the operators{}, and the step before it.</source>
        <translation>请{}dump 各算子，并 dump 上一个迭代。</translation>
    </message>
    <message>
        <source>no dumped rank put a bad value in; on this one, {}{}.</source>
        <translation>已 dump 的 rank 都没有送入异常值；在本 rank 上，{}{}。</translation>
    </message>
    <message>
        <source>Dump every rank{}.</source>
        <translation>请{}dump 所有 rank。</translation>
    </message>
    <message>
        <source>it was finite as {} of {}, and changed between the two: {}.</source>
        <translation>它作为 {1} 的{0} 时还是有限值，在两者之间被改动了：{2}。</translation>
    </message>
    <message>
        <source>{}, and no dumped operator made them{}.{}</source>
        <translation>{}，且不是任何已 dump 的算子产生的{}。{}</translation>
    </message>
    <message>
        <source>: it may have been already bad at the start of the step</source>
        <translation>：可能在迭代开始时就已异常</translation>
    </message>
    <message>
        <source> This operator works in place, so the dump may show its result.</source>
        <translation>该算子是原地运算，dump 到的可能是它的结果。</translation>
    </message>
    <message>
        <source>Dump step {}.</source>
        <translation>请 dump 迭代 {}。</translation>
    </message>
    <message>
        <source>Dump what comes before this operator{}: the input data, the weights, and operators that were left out.</source>
        <translation>请{}dump 该算子之前的内容：输入数据、权重，以及未包含的算子。</translation>
    </message>
    <message>
        <source>{}, but axis {} of the {} table has only {}.</source>
        <translation>{0}，但 {2} 的表在轴 {1} 上只有 {3}。</translation>
    </message>
    <message>
        <source>position {} of {} is {}</source>
        <translation>{1} 的位置 {0} 为 {2}</translation>
    </message>
    <message>
        <source>{} runs from {} to {}</source>
        <translation>{} 的范围是 {} 到 {}</translation>
    </message>
    <message>
        <source>place</source>
        <translation>个位置</translation>
    </message>
</context>
<context>
    <name>dumpscope::Walk</name>
    <message>
        <source>Listing files</source>
        <translation>正在列出文件</translation>
    </message>
</context>
<context>
    <name>dumpscope::Writer</name>
    <message>
        <source>Packing values</source>
        <translation>正在打包数值</translation>
    </message>
    <message>
        <source>Packing summaries</source>
        <translation>正在打包摘要</translation>
    </message>
</context>
<context>
    <name>dumpscope::ui</name>
    <message>
        <source>Wrote {} ({}), which holds {}. {}</source>
        <translation>已写入 {}（{}），包含{}。{}</translation>
    </message>
    <message>
        <source>More</source>
        <translation>更多</translation>
    </message>
    <message>
        <source>%1 are not shown.</source>
        <translation>有 %1 个未显示。</translation>
    </message>
    <message>
        <source>Not read</source>
        <translation>未读取</translation>
    </message>
    <message>
        <source>%1, the first of %2</source>
        <translation>%1，共 %2 个中的第一个</translation>
    </message>
    <message>
        <source>Wrote {}</source>
        <translation>已写入 {}</translation>
    </message>
    <message>
        <source>no values</source>
        <translation>无数值</translation>
    </message>
    <message>
        <source>no extremes</source>
        <translation>无极值</translation>
    </message>
    <message>
        <source>not dumped</source>
        <translation>没有 dump</translation>
    </message>
    <message>
        <source>unreadable</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>left out</source>
        <translation>未包含</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>迭代</translation>
    </message>
    <message>
        <source>Rank</source>
        <translation>Rank</translation>
    </message>
    <message>
        <source>Operator</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>A dot marks NaN, +Inf, -Inf or saturated values.</source>
        <translation>圆点表示含有 NaN、+Inf、-Inf 或饱和值。</translation>
    </message>
    <message>
        <source>Tensor</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>The element type. A question mark shows a guess.</source>
        <translation>元素类型。问号表示是推测的。</translation>
    </message>
    <message>
        <source>Shape</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>The logical shape, without layout padding. A question mark shows a doubt.</source>
        <translation>逻辑形状，不含格式填充。问号表示存疑。</translation>
    </message>
    <message>
        <source>+Inf and -Inf together.</source>
        <translation>+Inf 和 -Inf 的总数。</translation>
    </message>
    <message>
        <source>Min</source>
        <translation>最小</translation>
    </message>
    <message>
        <source>Of the finite elements. Figures in italics were recorded by the dump.</source>
        <translation>只统计有限元素。斜体是 dump 记录的值。</translation>
    </message>
    <message>
        <source>Max</source>
        <translation>最大</translation>
    </message>
    <message>
        <source>Mean</source>
        <translation>均值</translation>
    </message>
    <message>
        <source>Std</source>
        <translation>标准差</translation>
    </message>
    <message>
        <source>The sample standard deviation of the finite elements.</source>
        <translation>有限元素的样本标准差。</translation>
    </message>
    <message>
        <source>Zeros</source>
        <translation>零值</translation>
    </message>
    <message>
        <source>Layout</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>How the elements are stored.</source>
        <translation>元素的存储方式。</translation>
    </message>
    <message>
        <source>Device shape</source>
        <translation>设备形状</translation>
    </message>
    <message>
        <source>The stored shape, with layout padding.</source>
        <translation>存储的形状，含格式填充。</translation>
    </message>
    <message>
        <source>Operator type</source>
        <translation>算子类型</translation>
    </message>
</context>
<context>
    <name>dumpscope::ui::ReinterpretDialog</name>
    <message>
        <source>Set type, shape and layout</source>
        <translation>设置类型、形状和格式</translation>
    </message>
    <message>
        <source>such as 4x64x128</source>
        <translation>例如 4x64x128</translation>
    </message>
    <message>
        <source>The dump has %1 bytes for %2.</source>
        <translation>dump 中 %2 有 %1 字节。</translation>
    </message>
    <message>
        <source>Element &amp;type</source>
        <translation>元素类型(&amp;T)</translation>
    </message>
    <message>
        <source>Logical &amp;shape</source>
        <translation>逻辑形状(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Layout</source>
        <translation>格式(&amp;L)</translation>
    </message>
    <message>
        <source>On the command line: --as &apos;%1&apos;</source>
        <translation>命令行写法：--as &apos;%1&apos;</translation>
    </message>
</context>
<context>
    <name>dumpscope::ui::WatchpointsModel</name>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Hit when</source>
        <translation>命中条件</translation>
    </message>
    <message>
        <source>Applies to</source>
        <translation>适用于</translation>
    </message>
    <message>
        <source>Tensors</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>Hits</source>
        <translation>命中</translation>
    </message>
    <message>
        <source>Unchecked</source>
        <translation>未检查</translation>
    </message>
    <message>
        <source>Tensors that could not be checked. They have not passed.</source>
        <translation>无法检查的张量。它们不算通过。</translation>
    </message>
    <message>
        <source>switch watchpoint</source>
        <translation>开关监测点</translation>
    </message>
</context>
<context>
    <name>std</name>
    <message>
        <source>pinned at ±</source>
        <translation>被截断在 ±</translation>
    </message>
    <message>
        <source>{} of {} {} values of {} {} {}</source>
        <translation>{3} 的 {1} 个 {2} 值中有 {0} 个{4} {5}</translation>
    </message>
    <message>
        <source>is</source>
        <translation>为</translation>
    </message>
    <message>
        <source>are</source>
        <translation>为</translation>
    </message>
    <message>
        <source>{} ({}) has values that are {}</source>
        <translation>{}（{}）含有 {}</translation>
    </message>
    <message>
        <source> It reached {}{}.</source>
        <translation>它已波及 {}{}。</translation>
    </message>
    <message>
        <source>operator</source>
        <translation>个算子</translation>
    </message>
    <message>
        <source> and </source>
        <translation> 和 </translation>
    </message>
    <message>
        <source>other rank</source>
        <translation>个其他 rank</translation>
    </message>
    <message>
        <source> It happens in every dumped step.</source>
        <translation>每个已 dump 的迭代都会发生。</translation>
    </message>
    <message>
        <source> It happens {} here.</source>
        <translation>此处另外发生了 {}。</translation>
    </message>
    <message>
        <source>more time</source>
        <translation>次</translation>
    </message>
    <message>
        <source> The update was not skipped: it got into the weights.</source>
        <translation>这次更新没有被跳过：异常值已进入权重。</translation>
    </message>
    <message>
        <source> Later steps start with bad values.</source>
        <translation>后续迭代一开始就带有异常值。</translation>
    </message>
    <message>
        <source> Later steps do not inherit it, as when loss scaling skips an update; that is routine.</source>
        <translation>后续迭代未受影响，如同 loss scale 跳过了一次更新；这属于正常情况。</translation>
    </message>
    <message>
        <source> in step {}</source>
        <translation>在迭代 {} 中 </translation>
    </message>
    <message>
        <source>{} (they could not be located: {})</source>
        <translation>{}（无法定位：{}）</translation>
    </message>
    <message>
        <source>inputs were {}{}{}; </source>
        <translation>输入{}{}{}；</translation>
    </message>
    <message>
        <source>finite but for expected values</source>
        <translation>除预期值外均为有限值</translation>
    </message>
    <message>
        <source>finite</source>
        <translation>均为有限值</translation>
    </message>
    <message>
        <source>, largest </source>
        <translation>，最大绝对值为 </translation>
    </message>
    <message>
        <source> (guessed)</source>
        <translation>（推测）</translation>
    </message>
    <message>
        <source>an attention mask: only -Inf or the lowest value, and no NaN comes of it</source>
        <translation>注意力掩码：只有 -Inf 或最小值，且没有因此产生 NaN</translation>
    </message>
    <message>
        <source>an infinite bound or starting value, which reaches no other arithmetic</source>
        <translation>无穷的边界或初值，没有参与其他运算</translation>
    </message>
    <message>
        <source>a constant, a clamp or an 8-bit scale at the limit of the type</source>
        <translation>处于类型极限的常量、截断值或 8 位缩放值</translation>
    </message>
    <message>
        <source>a fresh buffer: its content is overwritten or never used</source>
        <translation>新分配的缓冲区：内容会被覆盖或从未使用</translation>
    </message>
    <message>
        <source>an output that this operator leaves unwritten, and that reaches no arithmetic</source>
        <translation>该算子不写入的输出，也没有参与运算</translation>
    </message>
    <message>
        <source>the output of a kernel that did not finish</source>
        <translation>未执行完的 kernel 的输出</translation>
    </message>
    <message>
        <source>it may be padding: the dump lacks the logical shape, and the bad values reach no tensor that has one</source>
        <translation>可能是填充：dump 中没有逻辑形状，异常值也没有传到有逻辑形状的张量</translation>
    </message>
    <message>
        <source>input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>buffer</source>
        <translation>缓冲区</translation>
    </message>
    <message>
        <source>workspace</source>
        <translation>工作区</translation>
    </message>
    <message>
        <source>step {}</source>
        <translation>迭代 {}</translation>
    </message>
    <message>
        <source>rank {}</source>
        <translation>rank {}</translation>
    </message>
    <message>
        <source>steps {}</source>
        <translation>迭代 {}</translation>
    </message>
    <message>
        <source>ranks {}</source>
        <translation>rank {}</translation>
    </message>
    <message>
        <source>No file in {} could be read.</source>
        <translation>{} 中的文件都无法读取。</translation>
    </message>
    <message>
        <source>Nothing was checked: {} has a graph, but no tensors.</source>
        <translation>没有检查任何内容：{} 中有计算图，但没有张量。</translation>
    </message>
    <message>
        <source>The dump files in {} hold no tensors, or none that were selected.</source>
        <translation>{} 中的 dump 文件不含张量，或不含所选的张量。</translation>
    </message>
    <message>
        <source>There are no dump files in {}. Looked for {}.</source>
        <translation>{} 中没有 dump 文件。已查找：{}。</translation>
    </message>
    <message>
        <source>The values of {} ({}) did not fit the budget{}.</source>
        <translation>{}的数值（{}）超出了预算{}。</translation>
    </message>
    <message>
        <source>tensor</source>
        <translation>个张量</translation>
    </message>
    <message>
        <source>, those of the origin among them</source>
        <translation>，其中包括源头的数值</translation>
    </message>
    <message>
        <source>disabled</source>
        <translation>已停用</translation>
    </message>
    <message>
        <source>Watchpoints</source>
        <translation>监测点</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Rule</source>
        <translation>规则</translation>
    </message>
    <message>
        <source>Applies to</source>
        <translation>适用于</translation>
    </message>
    <message>
        <source>Tensors</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>Hits</source>
        <translation>命中</translation>
    </message>
    <message>
        <source>Unchecked</source>
        <translation>未检查</translation>
    </message>
    <message>
        <source>is {}</source>
        <translation>形状为 {}</translation>
    </message>
    <message>
        <source>differs by {} in its figures</source>
        <translation>的统计量相差 {}</translation>
    </message>
    <message>
        <source>differs in its NaN, Inf or zeros</source>
        <translation>在 NaN、Inf 或零值上不同</translation>
    </message>
    <message>
        <source>differs by NaN or Inf in {}</source>
        <translation>有 {}的 NaN 或 Inf 不一致</translation>
    </message>
    <message>
        <source>place</source>
        <translation>个位置</translation>
    </message>
    <message>
        <source>differs in {}</source>
        <translation>有 {}不同</translation>
    </message>
    <message>
        <source>element</source>
        <translation>个元素</translation>
    </message>
    <message>
        <source>has a relative L2 error of {}</source>
        <translation>的相对 L2 误差为 {}</translation>
    </message>
    <message>
        <source>is all zeros in the reference alone</source>
        <translation>只在标杆中全为零</translation>
    </message>
    <message>
        <source> up to the divergence</source>
        <translation>分叉点之前的 </translation>
    </message>
    <message>
        <source>none were dumped on both sides</source>
        <translation>两边都 dump 的一个也没有</translation>
    </message>
    <message>
        <source>all {}{} agree</source>
        <translation>{1}{0} 个全部一致</translation>
    </message>
    <message>
        <source>{0} of {1}</source>
        <translation>{1} 的{0}</translation>
    </message>
    <message>
        <source>{} of {}{} {}: {}{}</source>
        <translation>{2}{1} 个中有 {0} 个{3}：{4}{5}</translation>
    </message>
    <message>
        <source>differs</source>
        <translation>不一致</translation>
    </message>
    <message>
        <source>differ</source>
        <translation>不一致</translation>
    </message>
    <message>
        <source>Its {} {}</source>
        <translation>它的{} {}</translation>
    </message>
    <message>
        <source>, where {} is tolerated. </source>
        <translation>，而容差为 {}。</translation>
    </message>
    <message>
        <source>. </source>
        <translation>。</translation>
    </message>
    <message>
        <source>No output of the operator that made it was compared.</source>
        <translation>产生它的算子的输出没有参与比对。</translation>
    </message>
    <message>
        <source>It draws random numbers: fix the seeds, or switch it off.</source>
        <translation>它使用随机数：请固定随机种子，或将其关闭。</translation>
    </message>
    <message>
        <source>None of its inputs was compared.</source>
        <translation>它的输入都没有参与比对。</translation>
    </message>
    <message>
        <source>Its inputs agree, so look at the operator itself.</source>
        <translation>它的输入一致，请检查算子本身。</translation>
    </message>
    <message>
        <source>Its {}{} differed already: it {}.</source>
        <translation>它的{}{}已经不一致：它{}。</translation>
    </message>
    <message>
        <source>, which no compared operator made,</source>
        <translation>（并非由参与比对的算子产生）</translation>
    </message>
    <message>
        <source>is {} against {}</source>
        <translation>为 {}，标杆为 {}</translation>
    </message>
    <message>
        <source>equal</source>
        <translation>相等</translation>
    </message>
    <message>
        <source>within tolerance</source>
        <translation>在容差内</translation>
    </message>
    <message>
        <source>different</source>
        <translation>不一致</translation>
    </message>
    <message>
        <source>set aside</source>
        <translation>已排除</translation>
    </message>
    <message>
        <source>only in the run</source>
        <translation>仅在本次运行中</translation>
    </message>
    <message>
        <source>only in the reference</source>
        <translation>仅在标杆中</translation>
    </message>
    <message>
        <source>; {} compared by figures alone</source>
        <translation>；{} 个仅按统计量比对</translation>
    </message>
    <message>
        <source>memory that need not hold a result</source>
        <translation>不必存放结果的内存</translation>
    </message>
    <message>
        <source>{} against {}</source>
        <translation>{} 对 {}</translation>
    </message>
    <message>
        <source>, reshaped</source>
        <translation>，已变形</translation>
    </message>
    <message>
        <source>, transposed</source>
        <translation>，已转置</translation>
    </message>
    <message>
        <source>judged without the places that both sides mask</source>
        <translation>判定时略去了两边都掩码的位置</translation>
    </message>
    <message>
        <source>by figures</source>
        <translation>按统计量</translation>
    </message>
    <message>
        <source>The runs part at {}</source>
        <translation>两次运行在 {} 处分叉</translation>
    </message>
    <message>
        <source>Nothing was compared: no operator has a match. A mapping file can name them</source>
        <translation>没有比对任何内容：算子都没有匹配上。可以用映射文件指定</translation>
    </message>
    <message>
        <source>Nothing was compared: the matched tensors have no values or figures</source>
        <translation>没有比对任何内容：匹配到的张量没有数值或统计量</translation>
    </message>
    <message>
        <source>The runs</source>
        <translation>两次运行</translation>
    </message>
    <message>
        <source>As far as they could be compared, the runs</source>
        <translation>就能比对的部分而言，两次运行</translation>
    </message>
    <message>
        <source>agree within the tolerance</source>
        <translation>在容差内一致</translation>
    </message>
    <message>
        <source>have equal figures</source>
        <translation>的统计量相等</translation>
    </message>
    <message>
        <source>are equal</source>
        <translation>完全相等</translation>
    </message>
    <message>
        <source>Findings</source>
        <translation>发现</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>种类</translation>
    </message>
    <message>
        <source>Confidence</source>
        <translation>可信度</translation>
    </message>
    <message>
        <source>What happened</source>
        <translation>情况</translation>
    </message>
    <message>
        <source>No element is finite.</source>
        <translation>没有有限的元素。</translation>
    </message>
    <message>
        <source>finite values, log count</source>
        <translation>有限值，计数取对数</translation>
    </message>
    <message>
        <source>origin</source>
        <translation>源头</translation>
    </message>
    <message>
        <source>received</source>
        <translation>接收</translation>
    </message>
    <message>
        <source>inherited</source>
        <translation>继承</translation>
    </message>
    <message>
        <source>expected</source>
        <translation>预期</translation>
    </message>
    <message>
        <source>certain</source>
        <translation>确定</translation>
    </message>
    <message>
        <source>likely</source>
        <translation>很可能</translation>
    </message>
    <message>
        <source>possible</source>
        <translation>可能</translation>
    </message>
    <message>
        <source>the axis order is assumed; the figures do not depend on it</source>
        <translation>轴顺序是假定的；统计量与此无关</translation>
    </message>
    <message>
        <source>the logical shape was not recorded, so any layout padding is counted as data</source>
        <translation>没有记录逻辑形状，因此填充会被当作数据统计</translation>
    </message>
    <message>
        <source>the recorded logical shape does not give this device shape, so any layout padding is counted as data</source>
        <translation>记录的逻辑形状与设备形状不符，因此填充会被当作数据统计</translation>
    </message>
    <message>
        <source>several axis orders fit and cover different elements, so layout padding is counted as data</source>
        <translation>多种轴顺序都吻合且覆盖不同的元素，因此填充会被当作数据统计</translation>
    </message>
    <message>
        <source>the placement of elements in this layout is unconfirmed: shown as stored, with any padding</source>
        <translation>这种格式的元素排布未经确认：按存储原样显示，包含填充</translation>
    </message>
    <message>
        <source>the recorded figures cover the device layout, with any padding</source>
        <translation>记录的统计量针对设备格式，包含填充</translation>
    </message>
    <message>
        <source>the shape was not recorded: shown flat</source>
        <translation>没有记录形状：按一维显示</translation>
    </message>
    <message>
        <source>the payload is smaller than the recorded shape: shown flat</source>
        <translation>数据比记录的形状小：按一维显示</translation>
    </message>
    <message>
        <source>the element type is a guess</source>
        <translation>元素类型是推测的</translation>
    </message>
    <message>
        <source>no element type was recorded</source>
        <translation>没有记录元素类型</translation>
    </message>
    <message>
        <source>the encoding of {} is unconfirmed: left as bytes</source>
        <translation>{} 的编码未经确认：按字节保留</translation>
    </message>
    <message>
        <source>step {}, {}</source>
        <translation>迭代 {}（{}）</translation>
    </message>
    <message>
        <source>the previous one in the graph history</source>
        <translation>图执行历史中的上一个</translation>
    </message>
    <message>
        <source>the previous one that was dumped</source>
        <translation>上一个已 dump 的迭代</translation>
    </message>
    <message>
        <source>{} of {}</source>
        <translation>{}，共 {} 个元素</translation>
    </message>
    <message>
        <source> recorded</source>
        <translation>（记录值）</translation>
    </message>
    <message>
        <source>{} unknown</source>
        <translation>{} 未知</translation>
    </message>
    <message>
        <source>No scope</source>
        <translation>无作用域</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>迭代</translation>
    </message>
    <message>
        <source>Rank</source>
        <translation>Rank</translation>
    </message>
    <message>
        <source>in the first dumped step</source>
        <translation>在第一个已 dump 的迭代中</translation>
    </message>
    <message>
        <source> or </source>
        <translation> 或 </translation>
    </message>
    <message>
        <source>inputs and outputs</source>
        <translation>输入和输出</translation>
    </message>
    <message>
        <source>, type </source>
        <translation>，类型 </translation>
    </message>
    <message>
        <source>, category </source>
        <translation>，类别 </translation>
    </message>
    <message>
        <source>Operator</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>I/O</source>
        <translation>输入/输出</translation>
    </message>
    <message>
        <source>#</source>
        <translation>#</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Stored shape</source>
        <translation>存储形状</translation>
    </message>
    <message>
        <source>Layout</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>Bytes</source>
        <translation>字节数</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>解答</translation>
    </message>
    <message>
        <source>Verdict on the configuration</source>
        <translation>对配置的结论</translation>
    </message>
    <message>
        <source>Remarks on the configuration</source>
        <translation>对配置的说明</translation>
    </message>
    <message>
        <source>Details of the configuration</source>
        <translation>配置详情</translation>
    </message>
    <message>
        <source>Would be dumped</source>
        <translation>将被 dump</translation>
    </message>
    <message>
        <source>Nothing to list. This needs an open graph or dump.</source>
        <translation>没有可列出的内容。需要先打开计算图或 dump。</translation>
    </message>
    <message>
        <source>Missing from the dump</source>
        <translation>dump 中缺少</translation>
    </message>
    <message>
        <source>No operator of a graph is missing. Name one above to ask about it.</source>
        <translation>计算图中的算子都不缺。可在上方填写一个算子来询问。</translation>
    </message>
    <message>
        <source>Summary</source>
        <translation>摘要</translation>
    </message>
    <message>
        <source>Error</source>
        <comment>severity</comment>
        <translation>错误</translation>
    </message>
    <message>
        <source>Warning</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>Not checked</source>
        <translation>未检查</translation>
    </message>
    <message>
        <source>unchecked</source>
        <translation>未检查</translation>
    </message>
    <message>
        <source>empty</source>
        <translation>空</translation>
    </message>
</context>
</TS>
