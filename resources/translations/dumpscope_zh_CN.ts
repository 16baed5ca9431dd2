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
    <name>ByteStream</name>
    <message>
        <source>Reading the graph</source>
        <translation>正在读取计算图</translation>
    </message>
    <message>
        <source>{} at byte {}</source>
        <translation>{}（第 {} 字节）</translation>
    </message>
    <message>
        <source>the file is cut off</source>
        <translation>文件被截断</translation>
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
    <name>ConfigCheck</name>
    <message>
        <source>error</source>
        <translation>个错误</translation>
    </message>
    <message>
        <source>The producer refuses it: {} and {}</source>
        <translation>框架会拒绝它：{}和 {}</translation>
    </message>
    <message>
        <source>warning</source>
        <translation>个警告</translation>
    </message>
    <message>
        <source>The producer refuses it: {}</source>
        <translation>框架会拒绝它：{}</translation>
    </message>
    <message>
        <source>It would not do what it seems to ask: </source>
        <translation>它的效果与表面意图不符：</translation>
    </message>
    <message>
        <source>It follows the producer&apos;s rules, but {} could not be checked</source>
        <translation>它符合框架的规则，但有 {}无法检查</translation>
    </message>
    <message>
        <source>point</source>
        <translation>处</translation>
    </message>
    <message>
        <source>It follows the producer&apos;s rules</source>
        <translation>它符合框架的规则</translation>
    </message>
    <message>
        <source>It follows the producer&apos;s rules, and every name in it was found</source>
        <translation>它符合框架的规则，其中的名称均已找到</translation>
    </message>
    <message>
        <source>It follows the producer&apos;s rules; without a graph, {} in it went unchecked</source>
        <translation>它符合框架的规则；由于没有计算图，其中 {}未经检查</translation>
    </message>
    <message>
        <source>name</source>
        <translation>个名称</translation>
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
    <name>Container</name>
    <message>
        <source>it is not a bundle, or its start is damaged</source>
        <translation>它不是数据包，或其开头已损坏</translation>
    </message>
    <message>
        <source>it is cut off</source>
        <translation>内容被截断</translation>
    </message>
    <message>
        <source>it has no format version</source>
        <translation>缺少格式版本</translation>
    </message>
    <message>
        <source>the bundle has format version {}, and this Dumpscope reads up to {}; use a newer one</source>
        <translation>数据包的格式版本为 {}，而此 Dumpscope 最高支持 {}；请使用更新的版本</translation>
    </message>
    <message>
        <source>its end is missing, as after a copy that was cut off</source>
        <translation>结尾缺失，可能是复制中断所致</translation>
    </message>
    <message>
        <source>its manifest makes no sense</source>
        <translation>其清单无效</translation>
    </message>
    <message>
        <source>a section lies outside the file</source>
        <translation>有一段位于文件之外</translation>
    </message>
    <message>
        <source>the section at byte {} does not match its checksum</source>
        <translation>第 {} 字节处的段与其校验和不符</translation>
    </message>
    <message>
        <source>the section at byte {} cannot be unpacked within the limits</source>
        <translation>第 {} 字节处的段无法在限制范围内解压</translation>
    </message>
    <message>
        <source>a block of values is too short</source>
        <translation>有一个数值块过短</translation>
    </message>
    <message>
        <source>its sections overlap</source>
        <translation>各段相互重叠</translation>
    </message>
    <message>
        <source>the bundle is damaged: {}</source>
        <translation>数据包已损坏：{}</translation>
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
    <name>FaultCollector</name>
    <message>
        <source>More faults follow; only the first </source>
        <translation>后面还有更多故障；只读取了前 </translation>
    </message>
    <message>
        <source> were read.</source>
        <translation> 个。</translation>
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
    <name>File</name>
    <message>
        <source>cannot be opened</source>
        <translation>无法打开</translation>
    </message>
    <message>
        <source>not a regular file</source>
        <translation>不是普通文件</translation>
    </message>
    <message>
        <source>cannot be read</source>
        <translation>无法读取</translation>
    </message>
</context>
<context>
    <name>GraphBuilder</name>
    <message>
        <source>{} has an input from {}, which is not in the graph</source>
        <translation>{} 有来自 {} 的输入，但后者不在计算图中</translation>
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
    <name>GraphFlaws</name>
    <message>
        <source>more dangling edge</source>
        <translation>条其他悬空边</translation>
    </message>
    <message>
        <source>more duplicate name</source>
        <translation>个其他重名</translation>
    </message>
    <message>
        <source>more cycle</source>
        <translation>个其他环</translation>
    </message>
    <message>
        <source>more missing subgraph</source>
        <translation>个其他缺失的子图</translation>
    </message>
    <message>
        <source>and </source>
        <translation>另有 </translation>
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
    <name>GraphReading</name>
    <message>
        <source>the limit of {} is passed</source>
        <translation>超过了上限 {}</translation>
    </message>
    <message>
        <source>node</source>
        <translation>个节点</translation>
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
    <message>
        <source>. </source>
        <translation>。</translation>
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
    <name>NumberSet</name>
    <message>
        <source>&quot;{}&quot; is neither a number nor a rising range; write it like 0|5-8</source>
        <translation>“{}”既不是数字也不是递增的范围；请写成 0|5-8 的形式</translation>
    </message>
</context>
<context>
    <name>OpenDump</name>
    <message>
        <source>The index was not saved, so the next run will scan again: </source>
        <translation>索引未能保存，下次运行将重新扫描：</translation>
    </message>
</context>
<context>
    <name>OpenTensor</name>
    <message>
        <source>the file has changed since its header was read; open the dump again</source>
        <translation>读取文件头之后文件已改变；请重新打开 dump</translation>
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
        <source>Log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source> (inferred)</source>
        <translation>（推断）</translation>
    </message>
    <message>
        <source>file</source>
        <comment>attribute</comment>
        <translation>文件</translation>
    </message>
</context>
<context>
    <name>Outline</name>
    <message>
        <source>Part {}</source>
        <translation>第 {} 部分</translation>
    </message>
</context>
<context>
    <name>Output</name>
    <message>
        <source>standard output</source>
        <translation>标准输出</translation>
    </message>
</context>
<context>
    <name>Overflows</name>
    <message>
        <source>an overflow ({}) in an operator that was not dumped</source>
        <translation>未被 dump 的算子中发生了溢出（{}）</translation>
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
        <translation>{}，位于 {}</translation>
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
    <name>Privacy</name>
    <message>
        <source>it could not be read; the cause named a path, and is left out</source>
        <translation>无法读取；原因中含有路径，已省略</translation>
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
    <name>Reinterpretation</name>
    <message>
        <source>&quot;{}&quot; is not a shape such as 4x64x128, with a layout such as FRACTAL_NZ after it</source>
        <translation>“{}”不是 4x64x128 这样的形状（其后可跟 FRACTAL_NZ 等格式）</translation>
    </message>
    <message>
        <source>its {} bytes do not fit {} {} in the layout {}</source>
        <translation>它的 {0} 字节与格式 {3} 下的 {1} {2} 不符</translation>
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
    <name>RunReader</name>
    <message>
        <source>a bundle cannot be shared out again</source>
        <translation>数据包不能再次分片</translation>
    </message>
    <message>
        <source>a bundle cannot be opened together with a dump</source>
        <translation>数据包不能与 dump 一起打开</translation>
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
    <name>Section</name>
    <message>
        <source>is required</source>
        <translation>是必需的</translation>
    </message>
    <message>
        <source>is given again, and only the last one counts</source>
        <translation>重复给出，只有最后一个生效</translation>
    </message>
    <message>
        <source>is no key, and is ignored; did you mean {}?</source>
        <translation>不是有效的键，会被忽略；是否想写 {}？</translation>
    </message>
    <message>
        <source>is not a key known in this place, and was not checked</source>
        <translation>不是此处已知的键，未经检查</translation>
    </message>
    <message>
        <source>must be {}, not {}</source>
        <translation>必须是{}，而不是{}</translation>
    </message>
    <message>
        <source>&quot;{}&quot; must be spelled &quot;{}&quot;: letter case and spaces count</source>
        <translation>“{}”必须写作“{}”：区分大小写和空格</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is none of {}</source>
        <translation>“{}”不是 {} 之一</translation>
    </message>
    <message>
        <source>a string</source>
        <translation>字符串</translation>
    </message>
    <message>
        <source>true or false</source>
        <translation>布尔值 true 或 false</translation>
    </message>
    <message>
        <source>a whole number from 0</source>
        <translation>非负整数</translation>
    </message>
    <message>
        <source>must be from 0 to {}, not {}</source>
        <translation>必须在 0 到 {} 之间，而不是 {}</translation>
    </message>
    <message>
        <source>an array</source>
        <translation>数组</translation>
    </message>
    <message>
        <source>must hold only strings, not </source>
        <translation>只能包含字符串，不能是</translation>
    </message>
    <message>
        <source>an object</source>
        <translation>对象</translation>
    </message>
    <message>
        <source>must hold only objects, not </source>
        <translation>只能包含对象，不能是</translation>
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
    <message>
        <source>cannot be examined</source>
        <translation>无法查看</translation>
    </message>
    <message>
        <source>the file has {}; the limit is {}</source>
        <translation>文件大小为 {}；上限为 {}</translation>
    </message>
    <message>
        <source>the folder cannot be made</source>
        <translation>无法创建文件夹</translation>
    </message>
    <message>
        <source>its records make no sense</source>
        <translation>其记录无效</translation>
    </message>
    <message>
        <source>it has values of no tensor</source>
        <translation>含有不属于任何张量的数值</translation>
    </message>
    <message>
        <source>a tensor begins before its values</source>
        <translation>有张量的起点在其数值之前</translation>
    </message>
    <message>
        <source>a graph in it makes no sense</source>
        <translation>其中的计算图无效</translation>
    </message>
    <message>
        <source>it is not UTF-8 text; save it as CSV in UTF-8</source>
        <translation>它不是 UTF-8 文本；请另存为 UTF-8 的 CSV</translation>
    </message>
    <message>
        <source> lacks the reference&apos;s name; write * for none</source>
        <translation> 缺少标杆中的名称；没有对应项时请写 *</translation>
    </message>
    <message>
        <source>either both names end in *, or neither does</source>
        <translation>两个名称要么都以 * 结尾，要么都不</translation>
    </message>
    <message>
        <source>only a whole operator can be left unpaired</source>
        <translation>只有整个算子才能不配对</translation>
    </message>
    <message>
        <source>no line has an operator&apos;s name and then its name in the reference</source>
        <translation>没有一行依次给出算子名称及其在标杆中的名称</translation>
    </message>
    <message>
        <source>the run has no operator </source>
        <translation>本次运行没有算子 </translation>
    </message>
    <message>
        <source>the reference has no operator </source>
        <translation>标杆没有算子 </translation>
    </message>
    <message>
        <source>{} has nothing to compare. {}</source>
        <translation>{}中没有可比较的内容。{}</translation>
    </message>
    <message>
        <source>{} lacks the chosen steps and ranks</source>
        <translation>{}中没有所选的迭代和 rank</translation>
    </message>
    <message>
        <source>{} holds several runs, such as {} and {}; choose one</source>
        <translation>{}中有多次运行，如 {} 和 {}；请选择其一</translation>
    </message>
    <message>
        <source>the runs have no {0} in common; choose a {0} of each</source>
        <translation>两次运行没有共同的 {0}；请各选一个 {0}</translation>
    </message>
    <message>
        <source>the run</source>
        <translation>本次运行</translation>
    </message>
    <message>
        <source>the reference</source>
        <translation>标杆</translation>
    </message>
    <message>
        <source> (there is no graph to look in)</source>
        <translation>（没有可供查找的计算图）</translation>
    </message>
    <message>
        <source>the compiler fused it into {}; as for that, {}</source>
        <translation>编译器已将它融合进 {}；至于后者，{}</translation>
    </message>
    <message>
        <source>it is not UTF-8 text; if it was saved as UTF-16 (&quot;Unicode&quot;), save it as UTF-8</source>
        <translation>它不是 UTF-8 文本；若保存成了 UTF-16（“Unicode”），请另存为 UTF-8</translation>
    </message>
    <message>
        <source>the file is empty</source>
        <translation>文件为空</translation>
    </message>
    <message>
        <source>not a dump configuration: it has none of &quot;dump&quot; (acl.json), &quot;ge.exec.*&quot; (GE options), &quot;common_dump_settings&quot; (MindSpore), or &quot;task&quot; and &quot;dump_path&quot; without &quot;data&quot; (msprobe)</source>
        <translation>不是 dump 配置：其中没有 &quot;dump&quot;（acl.json）、&quot;ge.exec.*&quot;（GE 选项）、&quot;common_dump_settings&quot;（MindSpore），也没有不带 &quot;data&quot; 的 &quot;task&quot; 和 &quot;dump_path&quot;（msprobe）</translation>
    </message>
    <message>
        <source>the file begins with a byte-order mark, which Python&apos;s JSON reader refuses; save it as plain UTF-8</source>
        <translation>文件以 BOM 开头，Python 的 JSON 解析器会拒绝它；请另存为不带 BOM 的 UTF-8</translation>
    </message>
    <message>
        <source>the file has bytes that are not UTF-8; save it as UTF-8</source>
        <translation>文件含有非 UTF-8 的字节；请另存为 UTF-8</translation>
    </message>
    <message>
        <source>without a dump or a graph, the kind of configuration must be chosen: acl, ge, mindspore or msprobe</source>
        <translation>没有 dump 或计算图时，必须选择配置的种类：acl、ge、mindspore 或 msprobe</translation>
    </message>
    <message>
        <source>this dump names msprobe&apos;s calls, which {} cannot choose</source>
        <translation>此 dump 中是 msprobe 的调用名称，{} 无法选择它们</translation>
    </message>
    <message>
        <source>this would not work as {}: {}</source>
        <translation>它作为 {} 无法工作：{}</translation>
    </message>
    <message>
        <source>redirected: holds </source>
        <translation>已重定向：内容为 </translation>
    </message>
    <message>
        <source>, in L1 memory</source>
        <translation>，位于 L1 内存</translation>
    </message>
    <message>
        <source> of the operator</source>
        <translation>（该算子的）</translation>
    </message>
    <message>
        <source>as it enters </source>
        <translation>取自下游算子 </translation>
    </message>
    <message>
        <source>it is in the dump</source>
        <translation>它在 dump 中</translation>
    </message>
    <message>
        <source>it launches no task on the device, so it has no file of its own</source>
        <translation>它不在设备上下发任务，因此没有自己的文件</translation>
    </message>
    <message>
        <source>the configuration dumps no model</source>
        <translation>该配置不 dump 任何模型</translation>
    </message>
    <message>
        <source>the configuration does not list its model</source>
        <translation>配置未列出它所在的模型</translation>
    </message>
    <message>
        <source>the configuration does not list it</source>
        <translation>配置未列出它</translation>
    </message>
    <message>
        <source>it is not marked with set_dump</source>
        <translation>它未用 set_dump 标记</translation>
    </message>
    <message>
        <source>it is on a blacklist</source>
        <translation>它在黑名单中</translation>
    </message>
    <message>
        <source>the configuration&apos;s level records another kind of call</source>
        <translation>配置的级别记录的是另一种调用</translation>
    </message>
    <message>
        <source>data_mode leaves out its pass</source>
        <translation>data_mode 排除了它所在的前向或反向过程</translation>
    </message>
    <message>
        <source>it is left out unless risk_level is ALL</source>
        <translation>除非 risk_level 为 ALL，否则它会被排除</translation>
    </message>
    <message>
        <source>the configuration does not choose this step</source>
        <translation>配置未选择此迭代</translation>
    </message>
    <message>
        <source>the configuration does not choose this rank</source>
        <translation>配置未选择此 rank</translation>
    </message>
    <message>
        <source>this mode dumps only the operators that go wrong</source>
        <translation>此模式只 dump 出错的算子</translation>
    </message>
    <message>
        <source>it has no tensor of the chosen direction that is not empty</source>
        <translation>它在所选方向上没有非空的张量</translation>
    </message>
    <message>
        <source>the compiler fused it into another operator</source>
        <translation>编译器已将它融合进另一个算子</translation>
    </message>
    <message>
        <source>the configuration chooses it, and there is no dump to look in</source>
        <translation>配置选择了它，但没有可供查找的 dump</translation>
    </message>
    <message>
        <source>it only renames its input, which usually takes no task on the device</source>
        <translation>它只是给输入换个名字，通常不在设备上下发任务</translation>
    </message>
    <message>
        <source>it is an input or a weight, which not every producer saves; see the inputs of its consumers</source>
        <translation>它是输入或权重，并非每个框架都会保存；请查看其下游算子的输入</translation>
    </message>
    <message>
        <source>it is in a subgraph, such as a branch, that may not have run</source>
        <translation>它位于可能未执行的子图（如分支）中</translation>
    </message>
    <message>
        <source>nothing of its graph was dumped here, so that graph probably did not run</source>
        <translation>此处没有它所在计算图的任何 dump，该图很可能未执行</translation>
    </message>
    <message>
        <source>no operator of this name is known</source>
        <translation>没有此名称的已知算子</translation>
    </message>
    <message>
        <source>the dump has nothing of this step and rank: the job did not get there, or has no step counter</source>
        <translation>dump 中没有此迭代和 rank 的内容：作业未运行到那里，或没有迭代计数器</translation>
    </message>
    <message>
        <source>the dump ends before it, so the job stopped or the disk filled</source>
        <translation>dump 在它之前就结束了，说明作业已停止或磁盘已满</translation>
    </message>
    <message>
        <source>its file is there, but cannot be read</source>
        <translation>它的文件存在，但无法读取</translation>
    </message>
    <message>
        <source>the configuration chooses it; the dump may be from another configuration or another graph</source>
        <translation>配置选择了它；该 dump 可能来自另一份配置或另一张计算图</translation>
    </message>
    <message>
        <source>there is no finding {}: the dump has {}</source>
        <translation>没有第 {} 个发现：该 dump 有 {}</translation>
    </message>
    <message>
        <source>finding</source>
        <translation>项发现</translation>
    </message>
    <message>
        <source>the file is cut off: it has {} bytes, and needs {}</source>
        <translation>文件被截断：只有 {} 字节，需要 {} 字节</translation>
    </message>
    <message>
        <source>the overflow record is missing</source>
        <translation>缺少溢出记录</translation>
    </message>
    <message>
        <source>the folder cannot be listed</source>
        <translation>无法列出文件夹</translation>
    </message>
    <message>
        <source>cannot be opened</source>
        <translation>无法打开</translation>
    </message>
    <message>
        <source>the tensor is past the export limit of </source>
        <translation>张量超过了导出上限 </translation>
    </message>
    <message>
        <source>&quot;{}&quot; is not an element type; did you mean {}?</source>
        <translation>“{}”不是元素类型；是否想写 {}？</translation>
    </message>
    <message>
        <source>this is inside the dump, which is never written to; choose another place</source>
        <translation>此位置在 dump 内部，而 dump 不会被写入；请选择其他位置</translation>
    </message>
    <message>
        <source>more than </source>
        <translation>超过 </translation>
    </message>
    <message>
        <source> cells do not go into text; take a slice, or save .npy</source>
        <translation> 个单元格无法转为文本；请取切片，或保存为 .npy</translation>
    </message>
    <message>
        <source>none of the dumped operators is in this graph; it seems to be from another run</source>
        <translation>dump 出的算子都不在此计算图中；它似乎来自另一次运行</translation>
    </message>
    <message>
        <source>none of the dumped operators is in the graphs beside the dump; they seem to be from another run</source>
        <translation>dump 出的算子都不在 dump 旁的计算图中；它们似乎来自另一次运行</translation>
    </message>
    <message>
        <source>not a graph file: it holds no GE or MindSpore graph, and is no offline model</source>
        <translation>不是计算图文件：其中没有 GE 或 MindSpore 计算图，也不是离线模型</translation>
    </message>
    <message>
        <source> has the subgraph </source>
        <translation> 含有子图 </translation>
    </message>
    <message>
        <source>, which is not in the file</source>
        <translation>，但文件中没有该子图</translation>
    </message>
    <message>
        <source>not a graph file: the model in it has no graph</source>
        <translation>不是计算图文件：其中的模型没有计算图</translation>
    </message>
    <message>
        <source>the graph is partial: </source>
        <translation>计算图不完整：</translation>
    </message>
    <message>
        <source>a node passes the limit of {}</source>
        <translation>有节点超过了上限 {}</translation>
    </message>
    <message>
        <source>port</source>
        <translation>个端口</translation>
    </message>
    <message>
        <source>the JSON is cut off</source>
        <translation>JSON 被截断</translation>
    </message>
    <message>
        <source>a zero byte</source>
        <translation>含有零字节</translation>
    </message>
    <message>
        <source>not valid JSON in UTF-8: </source>
        <translation>不是有效的 UTF-8 JSON：</translation>
    </message>
    <message>
        <source> is not a short name followed by a real name</source>
        <translation> 不是“短名称、真实名称”的形式</translation>
    </message>
    <message>
        <source>a spreadsheet has rounded the short name to </source>
        <translation>电子表格已把短名称舍入为 </translation>
    </message>
    <message>
        <source>is not a shape</source>
        <translation>不是形状</translation>
    </message>
    <message>
        <source>was turned into a number by a spreadsheet</source>
        <translation>已被电子表格转成了数字</translation>
    </message>
    <message>
        <source>was -inf or -nan before a spreadsheet took it for a formula; use the original file</source>
        <translation>原为 -inf 或 -nan，被电子表格当成了公式；请使用原始文件</translation>
    </message>
    <message>
        <source>is neither input nor output</source>
        <translation>既不是 input 也不是 output</translation>
    </message>
    <message>
        <source>is not a number</source>
        <translation>不是数字</translation>
    </message>
    <message>
        <source>there are two columns for </source>
        <translation>有两列都是 </translation>
    </message>
    <message>
        <source>the header has no column </source>
        <translation>表头缺少列 </translation>
    </message>
    <message>
        <source>it gave no layout</source>
        <translation>未给出布局</translation>
    </message>
    <message>
        <source>Drawing a graph needs Graphviz; on Debian, run: sudo apt install graphviz ({})</source>
        <translation>绘制计算图需要 Graphviz；在 Debian 上请运行：sudo apt install graphviz（{}）</translation>
    </message>
    <message>
        <source>two nodes are named {}; the later is shown as {}</source>
        <translation>有两个节点都名为 {}；后一个显示为 {}</translation>
    </message>
    <message>
        <source>the edge from {} to {} closes a cycle</source>
        <translation>从 {} 到 {} 的边构成了环</translation>
    </message>
    <message>
        <source>bundle</source>
        <translation>个数据包</translation>
    </message>
    <message>
        <source>may launch no task</source>
        <translation>可能不下发任务</translation>
    </message>
    <message>
        <source>Would be dumped in each step</source>
        <translation>每个迭代将会 dump</translation>
    </message>
    <message>
        <source>Stored shape</source>
        <translation>存储形状</translation>
    </message>
    <message>
        <source>Looked for in the dump</source>
        <translation>在 dump 中查找</translation>
    </message>
    <message>
        <source>It would dump none of the operators at hand</source>
        <translation>它不会 dump 任何现有算子</translation>
    </message>
    <message>
        <source>It writes only when an operator {}: at most {} of values for one</source>
        <translation>它只在算子{}时写入：单个算子最多 {} 数值</translation>
    </message>
    <message>
        <source>overflows</source>
        <translation>溢出</translation>
    </message>
    <message>
        <source>fails</source>
        <translation>出错</translation>
    </message>
    <message>
        <source>If every operator did, a step would take {}.</source>
        <translation>若每个算子都如此，一个迭代将产生 {}。</translation>
    </message>
    <message>
        <source>Once that is mended, each step on each rank: {}</source>
        <translation>修正之后，每个 rank 的每个迭代：{}</translation>
    </message>
    <message>
        <source>Each step on each rank: {}</source>
        <translation>每个 rank 的每个迭代：{}</translation>
    </message>
    <message>
        <source>Every step is dumped.</source>
        <translation>每个迭代都会 dump。</translation>
    </message>
    <message>
        <source>Only step {}: {} for each rank.</source>
        <translation>仅迭代 {}：每个 rank {}。</translation>
    </message>
    <message>
        <source>Steps {}: {} for each rank.</source>
        <translation>迭代 {}：每个 rank {}。</translation>
    </message>
    <message>
        <source>views such as Reshape, which may launch no task</source>
        <translation>Reshape 等可能不下发任务的视图</translation>
    </message>
    <message>
        <source>the graph&apos;s inputs</source>
        <translation>计算图的输入</translation>
    </message>
    <message>
        <source>That includes {} ({}) for {}.</source>
        <translation>其中有 {}（{}）属于：{}。</translation>
    </message>
    <message>
        <source>file</source>
        <translation>个文件</translation>
    </message>
    <message>
        <source>.</source>
        <translation>。</translation>
    </message>
    <message>
        <source>operator</source>
        <translation>个算子</translation>
    </message>
    <message>
        <source>The dump lacks {}, none of them unexpectedly.</source>
        <translation>dump 中缺少 {}，均在预期之内。</translation>
    </message>
    <message>
        <source>The dump lacks {}, {} of them unexpectedly.</source>
        <translation>dump 中缺少 {}，其中 {} 个出乎预期。</translation>
    </message>
    <message>
        <source>The dump has {} that this leaves out, so it was made with another configuration.</source>
        <translation>dump 中有 {}是此配置不包含的，因此它是用另一份配置生成的。</translation>
    </message>
    <message>
        <source>{} was read as {}.</source>
        <translation>{} 按 {} 读取。</translation>
    </message>
    <message>
        <source>no operator matches &quot;{}&quot;{}</source>
        <translation>没有算子匹配“{}”{}</translation>
    </message>
    <message>
        <source>no operator has the type &quot;{}&quot;{}</source>
        <translation>没有类型为“{}”的算子{}</translation>
    </message>
    <message>
        <source>no tensor is in the category &quot;{}&quot;</source>
        <translation>类别“{}”中没有张量</translation>
    </message>
    <message>
        <source>no tensor is among the {}</source>
        <translation>没有张量属于：{}</translation>
    </message>
    <message>
        <source>line {}: {}</source>
        <translation>第 {} 行：{}</translation>
    </message>
    <message>
        <source>expected text in quotes</source>
        <translation>此处应为带引号的文本</translation>
    </message>
    <message>
        <source>expected a number, such as 0.5 or 1e-9</source>
        <translation>此处应为数字，如 0.5 或 1e-9</translation>
    </message>
    <message>
        <source>a direction</source>
        <translation>方向</translation>
    </message>
    <message>
        <source>each watchpoint begins with the line [[watchpoint]]</source>
        <translation>每个监测点都以 [[watchpoint]] 一行开头</translation>
    </message>
    <message>
        <source>a condition</source>
        <translation>条件</translation>
    </message>
    <message>
        <source>a key of a watchpoint</source>
        <translation>监测点的键</translation>
    </message>
    <message>
        <source>this watchpoint has no condition; add one such as condition = &quot;general_overflow&quot;</source>
        <translation>此监测点没有条件；请添加一个，如 condition = &quot;general_overflow&quot;</translation>
    </message>
    <message>
        <source>a key of a {} watchpoint ({})</source>
        <translation> {} 监测点的键（{}）</translation>
    </message>
    <message>
        <source>which has no parameters</source>
        <translation>它没有参数</translation>
    </message>
    <message>
        <source>which takes {}</source>
        <translation>它接受 {}</translation>
    </message>
    <message>
        <source>there is a watchpoint named &quot;{}&quot; already</source>
        <translation>已有名为“{}”的监测点</translation>
    </message>
    <message>
        <source>enabled must be true or false</source>
        <translation>enabled 必须为 true 或 false</translation>
    </message>
    <message>
        <source>a category begins with a line such as [categories.weight]</source>
        <translation>类别以 [categories.weight] 这样的一行开头</translation>
    </message>
    <message>
        <source>a key of a category</source>
        <translation>类别的键</translation>
    </message>
    <message>
        <source>line {}: a key is nested more than {} deep</source>
        <translation>第 {} 行：键的嵌套超过 {} 层</translation>
    </message>
    <message>
        <source>line {}: not valid TOML: {}</source>
        <translation>第 {} 行：不是有效的 TOML：{}</translation>
    </message>
    <message>
        <source>the file has version {}, which needs a newer Dumpscope</source>
        <translation>文件的版本为 {}，需要更新的 Dumpscope</translation>
    </message>
    <message>
        <source>a section of a watchpoint file</source>
        <translation>监测点文件的节</translation>
    </message>
    <message>
        <source>more than {} watchpoints, which is the limit</source>
        <translation>监测点超过了上限 {} 个</translation>
    </message>
    <message>
        <source>must be a finite number</source>
        <translation>必须是有限的数</translation>
    </message>
    <message>
        <source>cannot be negative</source>
        <translation>不能为负</translation>
    </message>
    <message>
        <source>must be above 0, or nothing could ever be below it</source>
        <translation>必须大于 0，否则不会有任何值低于它</translation>
    </message>
    <message>
        <source>is a percentage, from 0 to 100</source>
        <translation>是百分比，应在 0 到 100 之间</translation>
    </message>
    <message>
        <source>must be true or false</source>
        <translation>必须为 true 或 false</translation>
    </message>
    <message>
        <source>a percentage in range needs {} or {}</source>
        <translation>范围内的百分比需要 {} 或 {}</translation>
    </message>
    <message>
        <source>the range ends before it starts</source>
        <translation>范围的终点小于起点</translation>
    </message>
    <message>
        <source>{} takes no {}</source>
        <translation>{} 不接受 {}</translation>
    </message>
    <message>
        <source>{} needs {}{}</source>
        <translation>{} 需要 {}{}</translation>
    </message>
    <message>
        <source>one of </source>
        <translation>以下之一：</translation>
    </message>
    <message>
        <source>there is no category &quot;{}&quot;; did you mean &quot;{}&quot;?</source>
        <translation>没有类别“{}”；是否想写“{}”？</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>解答</translation>
    </message>
</context>
<context>
    <name>dumpscope::Checker</name>
    <message>
        <source>{} does not give its model&apos;s name</source>
        <translation>{}未给出其模型名称</translation>
    </message>
    <message>
        <source>no model is called &quot;{}&quot;, so the entry dumps nothing; {} has &quot;{}&quot;</source>
        <translation>没有名为“{}”的模型，因此该条目不会 dump 任何内容；{}中的是“{}”</translation>
    </message>
    <message>
        <source>&quot;{}&quot; matches nothing: {}</source>
        <translation>“{}”不匹配任何内容：{}</translation>
    </message>
    <message>
        <source>there are no wildcards</source>
        <translation>不支持通配符</translation>
    </message>
    <message>
        <source>the name is empty</source>
        <translation>名称为空</translation>
    </message>
    <message>
        <source>the spaces count</source>
        <translation>空格也算在名称内</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is in the model &quot;{}&quot;, not in this one</source>
        <translation>“{}”在模型“{}”中，而不在此模型中</translation>
    </message>
    <message>
        <source>&quot;{}&quot; matches no operator in {}{}</source>
        <translation>“{}”不匹配{}中的任何算子{}</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is a {}, which launches no task; list an operator that it feeds, and dump inputs</source>
        <translation>“{}”是 {}，不会下发任务；请列出它的下游算子并 dump 输入</translation>
    </message>
    <message>
        <source>&quot;{}&quot; may get no file: {}</source>
        <translation>“{}”可能不会生成文件：{}</translation>
    </message>
    <message>
        <source>&quot;{}&quot; was fused into &quot;{}&quot;, which is dumped in its place</source>
        <translation>“{}”已融合进“{}”，将改为 dump 后者</translation>
    </message>
    <message>
        <source>&quot;{}&quot; matches as a type, which needs a late MindSpore 2.x</source>
        <translation>“{}”按类型匹配，这需要较新的 MindSpore 2.x</translation>
    </message>
    <message>
        <source>no operator in {} has the type &quot;{}&quot;</source>
        <translation>{}中没有类型为“{}”的算子</translation>
    </message>
    <message>
        <source>the range ends at &quot;{}&quot;, which runs before its start, &quot;{}&quot;</source>
        <translation>范围的终点“{}”先于起点“{}”执行</translation>
    </message>
    <message>
        <source>&quot;{}&quot; redirects an {} to &quot;{}&quot;, which is not in the graph, so setting up the dump fails; leave that operator out</source>
        <translation>“{}”把一个 {} 重定向到计算图中不存在的“{}”，因此 dump 设置会失败；请去掉该算子</translation>
    </message>
    <message>
        <source>records another kind of call than {} has, so its size is unknown</source>
        <translation>记录的调用种类与{}中的不同，因此其大小未知</translation>
    </message>
    <message>
        <source>no operator in {} is dumped; for example, one is left out as {}</source>
        <translation>{}中没有算子会被 dump；例如，有一个被排除是因为{}</translation>
    </message>
    <message>
        <source>chooses {}, and the dump has only {}; one that the job lacks dumps nothing</source>
        <translation>选择了 {}，而 dump 中只有 {}；作业中不存在的不会 dump 任何内容</translation>
    </message>
    <message>
        <source>the first chosen step is {}, and the dump ends at step {}; the job must get that far</source>
        <translation>所选的第一个迭代是 {}，而 dump 止于迭代 {}；作业必须运行到那里</translation>
    </message>
    <message>
        <source>watchpoint &quot;{}&quot;: {}</source>
        <translation>监测点“{}”：{}</translation>
    </message>
    <message>
        <source>Not in what was opened, and so not checked: {} of the watchpoint &quot;{}&quot;.</source>
        <translation>已打开的内容中没有监测点“{1}”的 {0}，因此未作检查。</translation>
    </message>
</context>
<context>
    <name>dumpscope::ChunkBuilder</name>
    <message>
        <source>the record names no unit</source>
        <translation>该记录未指明任何单元</translation>
    </message>
    <message>
        <source>only {} of its operator&apos;s {} slices are here</source>
        <translation>其算子的 {1} 个切片中只有 {0} 个在此</translation>
    </message>
</context>
<context>
    <name>dumpscope::CsvLines</name>
    <message>
        <source>line {}: {}</source>
        <translation>第 {} 行：{}</translation>
    </message>
</context>
<context>
    <name>dumpscope::CsvSplitter</name>
    <message>
        <source>not UTF-8 text; if the file is not damaged, save it as UTF-8</source>
        <translation>不是 UTF-8 文本；若文件未损坏，请另存为 UTF-8</translation>
    </message>
    <message>
        <source>longer than the limit of {}</source>
        <translation>长度超过上限 {}</translation>
    </message>
    <message>
        <source>a quotation mark is out of place or not closed</source>
        <translation>引号位置不对或未闭合</translation>
    </message>
    <message>
        <source>there are {} cells, not {}</source>
        <translation>有 {} 个单元格，而不是 {} 个</translation>
    </message>
</context>
<context>
    <name>dumpscope::DamageLog</name>
    <message>
        <source>{} (and {})</source>
        <translation>{}（另有 {}）</translation>
    </message>
    <message>
        <source>more fault</source>
        <translation>处其他错误</translation>
    </message>
</context>
<context>
    <name>dumpscope::Drafter</name>
    <message>
        <source>The graph file does not name its model, so the root graph&apos;s name stands for it.</source>
        <translation>计算图文件未给出模型名称，因此以根图的名称代替。</translation>
    </message>
    <message>
        <source>This mode dumps whichever operator goes wrong, so none is named.</source>
        <translation>此模式 dump 任何出错的算子，因此不指定算子。</translation>
    </message>
    <message>
        <source>Without a graph or a dump, no producers were added.</source>
        <translation>由于没有计算图或 dump，未添加上游算子。</translation>
    </message>
    <message>
        <source>{} launches no task, so the operators that it feeds are listed.</source>
        <translation>{} 不会下发任务，因此列出了它的下游算子。</translation>
    </message>
    <message>
        <source>no operator matches &quot;{}&quot;{}</source>
        <translation>没有算子匹配“{}”{}</translation>
    </message>
    <message>
        <source>&quot;{}&quot; cannot be dumped: {}</source>
        <translation>无法 dump“{}”：{}</translation>
    </message>
    <message>
        <source>There is no graph, so the producers are inferred from equal contents.</source>
        <translation>没有计算图，因此上游算子是根据相同的内容推断的。</translation>
    </message>
    <message>
        <source>No producers were added: there is no graph, and the dump shows none.</source>
        <translation>未添加上游算子：没有计算图，dump 中也看不出。</translation>
    </message>
    <message>
        <source>The names come from file names, which shorten them or spell / and . as _; attach the graph to get the true ones.</source>
        <translation>这些名称取自文件名，可能被缩短，或把 / 和 . 写成了 _；关联计算图即可得到真实名称。</translation>
    </message>
</context>
<context>
    <name>dumpscope::Drawer</name>
    <message>
        <source>tensor</source>
        <translation>个张量</translation>
    </message>
    <message>
        <source>and {} more</source>
        <translation>另有 {} 个</translation>
    </message>
    <message>
        <source>operator</source>
        <translation>个算子</translation>
    </message>
</context>
<context>
    <name>dumpscope::Entries</name>
    <message>
        <source>expected a table with {}</source>
        <translation>此处应为含 {} 的表</translation>
    </message>
    <message>
        <source>{} is given twice</source>
        <translation>{} 给出了两次</translation>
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
    <name>dumpscope::Forecaster</name>
    <message>
        <source>Without a graph, this counts only the operators and tensors that the dump at hand has.</source>
        <translation>由于没有计算图，这里只统计现有 dump 中的算子和张量。</translation>
    </message>
    <message>
        <source>Each subgraph is counted once; a loop writes more, and a branch not taken nothing.</source>
        <translation>每个子图只计一次；循环会写得更多，未执行的分支则不写。</translation>
    </message>
    <message>
        <source>The bytes leave out {} whose size is not recorded.</source>
        <translation>字节数不含未记录大小的 {}。</translation>
    </message>
    <message>
        <source>tensor</source>
        <translation>个张量</translation>
    </message>
    <message>
        <source>Constants, which are saved once for a graph, are not counted.</source>
        <translation>常量在每张图中只保存一次，未计入。</translation>
    </message>
</context>
<context>
    <name>dumpscope::Planner</name>
    <message>
        <source>its real name is not in mapping.csv</source>
        <translation>mapping.csv 中没有它的真实名称</translation>
    </message>
</context>
<context>
    <name>dumpscope::Row</name>
    <message>
        <source>is not a whole number in range, written in full and without grouping</source>
        <translation>不是范围内、完整写出且不含千位分隔的整数</translation>
    </message>
    <message>
        <source>is not a number</source>
        <translation>不是数字</translation>
    </message>
    <message>
        <source>may have a decimal mark or a thousands separator; save it without grouping</source>
        <translation>无法区分小数点与千位分隔符；请保存为不含千位分隔的形式</translation>
    </message>
</context>
<context>
    <name>dumpscope::TableReader</name>
    <message>
        <source>the file is cut off: </source>
        <translation>文件被截断：</translation>
    </message>
    <message>
        <source>the row has {}, but the header has {}: {}</source>
        <translation>该行有 {}，而表头有 {} 个：{}</translation>
    </message>
    <message>
        <source>cell</source>
        <translation>个单元格</translation>
    </message>
    <message>
        <source>the row lacks the separator that ends the others, after </source>
        <translation>该行缺少其他各行末尾的分隔符，其前为 </translation>
    </message>
    <message>
        <source>the file has no last line end, so the value </source>
        <translation>文件末尾没有换行，因此数值 </translation>
    </message>
    <message>
        <source> may be cut short</source>
        <translation> 可能不完整</translation>
    </message>
    <message>
        <source>is empty</source>
        <translation>为空</translation>
    </message>
</context>
<context>
    <name>dumpscope::TextReader</name>
    <message>
        <source>a name or value is missing</source>
        <translation>缺少名称或值</translation>
    </message>
    <message>
        <source>a word is too long</source>
        <translation>有一个词过长</translation>
    </message>
</context>
<context>
    <name>dumpscope::ValueBuilder</name>
    <message>
        <source>values nest more than {} deep</source>
        <translation>值的嵌套超过 {} 层</translation>
    </message>
    <message>
        <source>a number is out of range</source>
        <translation>数字超出范围</translation>
    </message>
    <message>
        <source>the file does not hold a JSON object</source>
        <translation>文件内容不是 JSON 对象</translation>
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
    <name>dumpscope::WireReader</name>
    <message>
        <source>a field has no valid number</source>
        <translation>有字段缺少有效的编号</translation>
    </message>
    <message>
        <source>a field is of no known kind</source>
        <translation>有字段的类型未知</translation>
    </message>
    <message>
        <source>a field runs past the end of its message</source>
        <translation>有字段超出了所在消息的末尾</translation>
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
    <name>dumpscope::bundle</name>
    <message>
        <source>it repeats {}, and was passed over</source>
        <translation>它与 {} 重复，已跳过</translation>
    </message>
    <message>
        <source>shard</source>
        <translation>个分片</translation>
    </message>
    <message>
        <source>of {}, numbers {} are missing; run the same bundle command again</source>
        <translation>{}中缺少第 {} 号；请再次运行同一条 bundle 命令</translation>
    </message>
    <message>
        <source>of {}, number {} is missing; run the same bundle command again</source>
        <translation>{}中缺少第 {} 号；请再次运行同一条 bundle 命令</translation>
    </message>
    <message>
        <source>the {} that it is one of repeat the dump, and were passed over</source>
        <translation>它所属的 {}与 dump 重复，已跳过</translation>
    </message>
</context>
<context>
    <name>dumpscope::cann</name>
    <message>
        <source>the file is cut off in {} {}, which has {} of its {} bytes; {} of {} tensors are whole</source>
        <translation>文件在 {0} {1} 处被截断，其 {3} 字节中只有 {2} 字节；{5} 个张量中有 {4} 个完整</translation>
    </message>
    <message>
        <source>the header is damaged: it lists no tensors</source>
        <translation>文件头已损坏：未列出任何张量</translation>
    </message>
    <message>
        <source>a read from the L2 cache was out of bounds</source>
        <translation>读取 L2 缓存越界</translation>
    </message>
    <message>
        <source>a write to the L2 cache was out of bounds</source>
        <translation>写入 L2 缓存越界</translation>
    </message>
    <message>
        <source>calls were nested too deeply</source>
        <translation>调用嵌套过深</translation>
    </message>
    <message>
        <source>the scalar unit divided by zero</source>
        <translation>标量单元除以零</translation>
    </message>
    <message>
        <source>an instruction was illegal</source>
        <translation>指令非法</translation>
    </message>
    <message>
        <source>a loop count was invalid</source>
        <translation>循环次数无效</translation>
    </message>
    <message>
        <source>a loop was invalid</source>
        <translation>循环无效</translation>
    </message>
    <message>
        <source>the scalar unit took the square root of a negative number</source>
        <translation>标量单元对负数开平方</translation>
    </message>
    <message>
        <source>the scalar unit met a hardware memory error in the unified buffer</source>
        <translation>标量单元在 UB 中遇到硬件内存错误</translation>
    </message>
    <message>
        <source>the matrix unit was given invalid input</source>
        <translation>矩阵单元的输入无效</translation>
    </message>
    <message>
        <source>the matrix unit met a hardware memory error in buffer L0A</source>
        <translation>矩阵单元在 L0A 缓冲区中遇到硬件内存错误</translation>
    </message>
    <message>
        <source>a read and a write conflicted in buffer L0A</source>
        <translation>L0A 缓冲区中发生读写冲突</translation>
    </message>
    <message>
        <source>an address ran past the end of buffer L0A</source>
        <translation>地址超出 L0A 缓冲区末尾</translation>
    </message>
    <message>
        <source>the matrix unit met a hardware memory error in buffer L0B</source>
        <translation>矩阵单元在 L0B 缓冲区中遇到硬件内存错误</translation>
    </message>
    <message>
        <source>a read and a write conflicted in buffer L0B</source>
        <translation>L0B 缓冲区中发生读写冲突</translation>
    </message>
    <message>
        <source>an address ran past the end of buffer L0B</source>
        <translation>地址超出 L0B 缓冲区末尾</translation>
    </message>
    <message>
        <source>the matrix unit met a hardware memory error in buffer L0C</source>
        <translation>矩阵单元在 L0C 缓冲区中遇到硬件内存错误</translation>
    </message>
    <message>
        <source>a read and a write conflicted in buffer L0C</source>
        <translation>L0C 缓冲区中发生读写冲突</translation>
    </message>
    <message>
        <source>the matrix unit&apos;s own read and write conflicted in buffer L0C</source>
        <translation>矩阵单元自身的读写在 L0C 缓冲区中冲突</translation>
    </message>
    <message>
        <source>an address ran past the end of buffer L0C</source>
        <translation>地址超出 L0C 缓冲区末尾</translation>
    </message>
    <message>
        <source>fetching an instruction met a bus error</source>
        <translation>取指令时遇到总线错误</translation>
    </message>
    <message>
        <source>a parameter of image preprocessing was illegal</source>
        <translation>图像预处理的参数非法</translation>
    </message>
    <message>
        <source>the base address of a read was out of bounds</source>
        <translation>读取的基地址越界</translation>
    </message>
    <message>
        <source>external memory answered a read or a write with an error</source>
        <translation>外部内存对读或写返回了错误</translation>
    </message>
    <message>
        <source>a channel index overflowed</source>
        <translation>通道索引溢出</translation>
    </message>
    <message>
        <source>decompression failed</source>
        <translation>解压缩失败</translation>
    </message>
    <message>
        <source>the first window position lay outside the feature map</source>
        <translation>首个窗口位置在特征图之外</translation>
    </message>
    <message>
        <source>the feature map was smaller than the filter</source>
        <translation>特征图小于卷积核</translation>
    </message>
    <message>
        <source>the feature map was larger than buffer L1</source>
        <translation>特征图大于 L1 缓冲区</translation>
    </message>
    <message>
        <source>a fetch position lay outside the filter</source>
        <translation>取数位置在卷积核之外</translation>
    </message>
    <message>
        <source>the burst length of a transfer was illegal</source>
        <translation>搬运的 burst 长度非法</translation>
    </message>
    <message>
        <source>the burst count of a transfer was illegal</source>
        <translation>搬运的 burst 次数非法</translation>
    </message>
    <message>
        <source>a DMA transfer read past the end of a buffer</source>
        <translation>DMA 搬运读取超出缓冲区末尾</translation>
    </message>
    <message>
        <source>a DMA transfer wrote past the end of a buffer</source>
        <translation>DMA 搬运写入超出缓冲区末尾</translation>
    </message>
    <message>
        <source>compression failed</source>
        <translation>压缩失败</translation>
    </message>
    <message>
        <source>the size of the feature map was illegal</source>
        <translation>特征图的大小非法</translation>
    </message>
    <message>
        <source>the size of a 3D load from buffer L1 was illegal</source>
        <translation>从 L1 缓冲区进行 3D 加载的大小非法</translation>
    </message>
    <message>
        <source>a stride was illegal</source>
        <translation>步长非法</translation>
    </message>
    <message>
        <source>a transfer met a conflict of read and write in buffer L0A</source>
        <translation>搬运在 L0A 缓冲区中遇到读写冲突</translation>
    </message>
    <message>
        <source>a transfer met a conflict of read and write in buffer L0B</source>
        <translation>搬运在 L0B 缓冲区中遇到读写冲突</translation>
    </message>
    <message>
        <source>a transfer met a hardware memory error in buffer L1</source>
        <translation>搬运在 L1 缓冲区中遇到硬件内存错误</translation>
    </message>
    <message>
        <source>the padding settings were invalid</source>
        <translation>填充设置无效</translation>
    </message>
    <message>
        <source>a transfer read past the end of a buffer</source>
        <translation>搬运读取超出缓冲区末尾</translation>
    </message>
    <message>
        <source>a transfer met a hardware memory error in the ROB</source>
        <translation>搬运在 ROB 中遇到硬件内存错误</translation>
    </message>
    <message>
        <source>a transfer met a hardware memory error in the TLU</source>
        <translation>搬运在 TLU 中遇到硬件内存错误</translation>
    </message>
    <message>
        <source>a transfer met a hardware memory error in the unified buffer</source>
        <translation>搬运在 UB 中遇到硬件内存错误</translation>
    </message>
    <message>
        <source>unzipping failed</source>
        <translation>unzip 失败</translation>
    </message>
    <message>
        <source>a 3D load wrote past the end of a buffer</source>
        <translation>3D 加载写入超出缓冲区末尾</translation>
    </message>
    <message>
        <source>a transfer wrote past the end of a buffer</source>
        <translation>搬运写入超出缓冲区末尾</translation>
    </message>
    <message>
        <source>data from the scalar unit raised an exception</source>
        <translation>来自标量单元的数据引发了异常</translation>
    </message>
    <message>
        <source>data from a transfer raised an exception</source>
        <translation>来自搬运的数据引发了异常</translation>
    </message>
    <message>
        <source>data from the vector unit raised an exception</source>
        <translation>来自向量单元的数据引发了异常</translation>
    </message>
    <message>
        <source>the vector unit divided by zero</source>
        <translation>向量单元除以零</translation>
    </message>
    <message>
        <source>a vector mask was illegal</source>
        <translation>向量掩码非法</translation>
    </message>
    <message>
        <source>an operand of the vector unit was NaN or infinite</source>
        <translation>向量单元的操作数为 NaN 或无穷大</translation>
    </message>
    <message>
        <source>the vector unit met a hardware memory error in buffer L0C</source>
        <translation>向量单元在 L0C 缓冲区中遇到硬件内存错误</translation>
    </message>
    <message>
        <source>the vector unit met a conflict of read and write in buffer L0C</source>
        <translation>向量单元在 L0C 缓冲区中遇到读写冲突</translation>
    </message>
    <message>
        <source>the vector unit took the logarithm of a negative number</source>
        <translation>向量单元对负数取对数</translation>
    </message>
    <message>
        <source>the vector unit took the square root of a negative number</source>
        <translation>向量单元对负数开平方</translation>
    </message>
    <message>
        <source>blocks of a vector instruction had the same address</source>
        <translation>向量指令的多个块地址相同</translation>
    </message>
    <message>
        <source>the vector unit met a hardware memory error in the unified buffer</source>
        <translation>向量单元在 UB 中遇到硬件内存错误</translation>
    </message>
    <message>
        <source>the vector unit&apos;s own read and write conflicted in the unified buffer</source>
        <translation>向量单元自身的读写在 UB 中冲突</translation>
    </message>
    <message>
        <source>an address ran past the end of the unified buffer</source>
        <translation>地址超出 UB 末尾</translation>
    </message>
    <message>
        <source>the bus interface reported a diagnostic error</source>
        <translation>总线接口报告了诊断错误</translation>
    </message>
    <message>
        <source>the header has more than {} entries, which is the limit</source>
        <translation>文件头的条目超过了上限 {}</translation>
    </message>
    <message>
        <source>not a CANN container, or a damaged one: it begins with neither a header length nor a whole version-1 message</source>
        <translation>不是 CANN dump 文件，或已损坏：开头既不是文件头长度，也不是完整的第 1 版消息</translation>
    </message>
    <message>
        <source>the header claims {}; the limit is {}</source>
        <translation>文件头声称有 {}；上限为 {}</translation>
    </message>
    <message>
        <source>a JSON header must describe exactly one output</source>
        <translation>JSON 文件头必须恰好描述一个输出</translation>
    </message>
    <message>
        <source>error number {}</source>
        <translation>错误号 {}</translation>
    </message>
    <message>
        <source>further error bits {:#x}, whose meaning is not known</source>
        <translation>另有含义未知的错误位 {:#x}</translation>
    </message>
    <message>
        <source>the log says: </source>
        <translation>日志记载：</translation>
    </message>
    <message>
        <source>The exception dump failed; the address of an input or output may be bad.</source>
        <translation>异常 dump 失败；某个输入或输出的地址可能有误。</translation>
    </message>
    <message>
        <source>The program counter is 0; the code of the kernel may have been overwritten.</source>
        <translation>程序计数器为 0；kernel 的代码可能已被覆盖。</translation>
    </message>
    <message>
        <source>The memory error came with a DHA status, the sign of an atomic add overflow.</source>
        <translation>该内存错误伴有 DHA 状态，这是原子加溢出的迹象。</translation>
    </message>
    <message>
        <source>The arguments changed during execution, first word {} from {:#x} to {:#x}.</source>
        <translation>参数在执行期间发生了变化，首先是第 {} 个字从 {:#x} 变为 {:#x}。</translation>
    </message>
    <message>
        <source>the nano header is damaged: its records do not fit their lengths</source>
        <translation>nano 文件头已损坏：记录与其长度不符</translation>
    </message>
    <message>
        <source>the model is encrypted, so its graph cannot be read</source>
        <translation>模型已加密，无法读取其计算图</translation>
    </message>
    <message>
        <source>the header claims {} models; the limit is {}</source>
        <translation>文件头声称有 {} 个模型；上限为 {}</translation>
    </message>
    <message>
        <source>a partition table is damaged: it claims {} partitions</source>
        <translation>分区表已损坏：它声称有 {} 个分区</translation>
    </message>
    <message>
        <source>a partition table is damaged: a partition claims {} bytes</source>
        <translation>分区表已损坏：有分区声称有 {} 字节</translation>
    </message>
    <message>
        <source>an atomic add overflowed</source>
        <translation>原子加上溢</translation>
    </message>
    <message>
        <source>an atomic add underflowed</source>
        <translation>原子加下溢</translation>
    </message>
    <message>
        <source>the source of an atomic add is NaN</source>
        <translation>原子加的源操作数为 NaN</translation>
    </message>
    <message>
        <source>the destination of an atomic add is NaN</source>
        <translation>原子加的目的操作数为 NaN</translation>
    </message>
    <message>
        <source>the source and the destination of an atomic add are NaN</source>
        <translation>原子加的源操作数和目的操作数均为 NaN</translation>
    </message>
    <message>
        <source>the overflow record is cut off at byte {}</source>
        <translation>溢出记录在第 {} 字节处被截断</translation>
    </message>
    <message>
        <source>the overflow record is from an unknown unit, number {}</source>
        <translation>溢出记录来自未知的单元，编号 {}</translation>
    </message>
    <message>
        <source>{} in the overflow record is {}, not a whole number</source>
        <translation>溢出记录中的 {} 为 {}，不是整数</translation>
    </message>
    <message>
        <source>the overflow record is from an unknown unit, {}</source>
        <translation>溢出记录来自未知的单元 {}</translation>
    </message>
    <message>
        <source>the overflow record was decoded by a tool too old for its form, and its status is lost; open the Opdebug file that it was made from</source>
        <translation>解码该溢出记录的工具过旧，其状态已丢失；请打开生成它的 Opdebug 文件</translation>
    </message>
    <message>
        <source>not a decoded overflow record: it names no unit of the chip</source>
        <translation>不是已解码的溢出记录：它未指明芯片的任何单元</translation>
    </message>
    <message>
        <source>the overflow record has {} bytes, but one without a tag must have {}</source>
        <translation>溢出记录有 {} 字节，但无标记的记录必须为 {} 字节</translation>
    </message>
</context>
<context>
    <name>dumpscope::cli</name>
    <message>
        <source>--shard auto works under mpirun or srun; elsewhere give --shard I/N</source>
        <translation>--shard auto 只适用于 mpirun 或 srun；其他情况请给出 --shard I/N</translation>
    </message>
    <message>
        <source>--op matches no operator</source>
        <translation>--op 未匹配任何算子</translation>
    </message>
    <message>
        <source>bundle needs --output FILE.dscope, or a folder; without it, it says what a bundle holds</source>
        <translation>bundle 需要 --output FILE.dscope 或一个文件夹；不给出时，它只列出数据包的内容</translation>
    </message>
    <message>
        <source>each shard writes a file of its own, so give a folder</source>
        <translation>每个分片各写一个文件，因此请给出文件夹</translation>
    </message>
    <message>
        <source> is up to date.</source>
        <translation> 已是最新。</translation>
    </message>
    <message>
        <source>check needs --watch FILE.toml or --recommended</source>
        <translation>check 需要 --watch FILE.toml 或 --recommended</translation>
    </message>
    <message>
        <source>no watchpoint is enabled in it, so there is nothing to check</source>
        <translation>其中没有启用的监测点，因此无可检查</translation>
    </message>
    <message>
        <source>the report would replace the watchpoints</source>
        <translation>报告会覆盖监测点文件</translation>
    </message>
    <message>
        <source>--as {} matches no untyped entry</source>
        <translation>--as {} 未匹配任何无类型的条目</translation>
    </message>
    <message>
        <source>Wrote a synthetic run with one overflow to {}</source>
        <translation>已将含一处溢出的合成运行写入 {}</translation>
    </message>
    <message>
        <source>there is no finding to start from; name operators with --op, or give --all</source>
        <translation>没有可作为起点的发现；请用 --op 指定算子，或给出 --all</translation>
    </message>
    <message>
        <source>For the finding: </source>
        <translation>针对发现：</translation>
    </message>
    <message>
        <source>the report would replace the configuration; choose another file</source>
        <translation>报告会覆盖配置文件；请选择其他文件</translation>
    </message>
    <message>
        <source>explaining a configuration takes a graph or a dump: give its path after the file&apos;s</source>
        <translation>解释配置需要计算图或 dump：请在配置文件之后给出其路径</translation>
    </message>
    <message>
        <source>The --on-hit command failed with status {}.</source>
        <translation>--on-hit 命令失败，状态为 {}。</translation>
    </message>
</context>
<context>
    <name>dumpscope::cli::CheckRun</name>
    <message>
        <source>Following the dump; press Ctrl+C to stop and get the report.</source>
        <translation>正在跟踪 dump；按 Ctrl+C 停止并获得报告。</translation>
    </message>
    <message>
        <source>Waiting for </source>
        <translation>正在等待 </translation>
    </message>
    <message>
        <source> to appear.</source>
        <translation> 出现。</translation>
    </message>
    <message>
        <source>... and </source>
        <translation>……另有 </translation>
    </message>
    <message>
        <source>more new hit</source>
        <translation>个新命中</translation>
    </message>
    <message>
        <source>Problem: </source>
        <translation>问题：</translation>
    </message>
</context>
<context>
    <name>dumpscope::cli::Evidence</name>
    <message>
        <source>there is no dump and no graph in it</source>
        <translation>其中既没有 dump 也没有计算图</translation>
    </message>
</context>
<context>
    <name>dumpscope::config</name>
    <message>
        <source>conflicts with dump_op_switch: only one can be on</source>
        <translation>与 dump_op_switch 冲突：只能开启其一</translation>
    </message>
    <message>
        <source>conflicts with {} being on</source>
        <translation>与已开启的 {} 冲突</translation>
    </message>
    <message>
        <source>has {} characters; the limit is {}</source>
        <translation>有 {} 个字符；上限为 {}</translation>
    </message>
    <message>
        <source>must not be empty</source>
        <translation>不能为空</translation>
    </message>
    <message>
        <source>needs dump_data &quot;stats&quot;</source>
        <translation>需要 dump_data 为 &quot;stats&quot;</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is none of all, printf, tensor, assert, timestamp</source>
        <translation>“{}”不是 all、printf、tensor、assert、timestamp 之一</translation>
    </message>
    <message>
        <source>has {} items; the limit is {}</source>
        <translation>有 {} 项；上限为 {}</translation>
    </message>
    <message>
        <source>&quot;{}&quot; names no tensor; write it like input0 or output1</source>
        <translation>“{}”未指明张量；请写成 input0 或 output1 的形式</translation>
    </message>
    <message>
        <source>needs both begin and end</source>
        <translation>需要同时给出 begin 和 end</translation>
    </message>
    <message>
        <source>needs model_name</source>
        <translation>需要 model_name</translation>
    </message>
    <message>
        <source>must not be empty; leave it out for every model</source>
        <translation>不能为空；要选择所有模型，请省略它</translation>
    </message>
    <message>
        <source>must not be empty; leave it out for the whole model</source>
        <translation>不能为空；要选择整个模型，请省略它</translation>
    </message>
    <message>
        <source>needs dump_level &quot;op&quot;</source>
        <translation>需要 dump_level 为 &quot;op&quot;</translation>
    </message>
    <message>
        <source>is required in the watcher scene</source>
        <translation>在 watcher 场景下是必需的</translation>
    </message>
    <message>
        <source>needs dump_scene &quot;watcher&quot;</source>
        <translation>需要 dump_scene 为 &quot;watcher&quot;</translation>
    </message>
    <message>
        <source>is not allowed in the watcher scene</source>
        <translation>在 watcher 场景下不允许使用</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is listed again, and this entry replaces the earlier one; join their layers</source>
        <translation>“{}”被重复列出，此条目会替换前一条；请合并它们的 layer</translation>
    </message>
    <message>
        <source>an entry without model_name decides for every model, so those with one have no effect</source>
        <translation>没有 model_name 的条目对所有模型生效，因此带 model_name 的条目不起作用</translation>
    </message>
    <message>
        <source>is empty, so only single-operator calls are dumped, and no model</source>
        <translation>为空，因此只 dump 单算子调用，不 dump 任何模型</translation>
    </message>
    <message>
        <source>is empty and no switch is on, so nothing is dumped (releases of 2021 refuse it); [{}] dumps every model</source>
        <translation>为空且未开启任何开关，因此不会 dump 任何内容（2021 年的版本会拒绝它）；[{}] 表示 dump 所有模型</translation>
    </message>
    <message>
        <source>has no effect beside {}, which dumps the operators that go wrong</source>
        <translation>与 {} 同用时不起作用，后者 dump 出错的算子</translation>
    </message>
    <message>
        <source>has no effect beside {}, which watches every step</source>
        <translation>与 {} 同用时不起作用，后者监视每个迭代</translation>
    </message>
    <message>
        <source>an offline model must have been built with atc --status_check=1</source>
        <translation>离线模型必须使用 atc --status_check=1 构建</translation>
    </message>
    <message>
        <source>is missing, so nothing is dumped: every dump setting belongs inside it, and letter case counts</source>
        <translation>缺失，因此不会 dump 任何内容：所有 dump 设置都应放在其中，且区分大小写</translation>
    </message>
    <message>
        <source>must be &quot;output&quot; in the watcher scene</source>
        <translation>在 watcher 场景下必须为 &quot;output&quot;</translation>
    </message>
    <message>
        <source>Give the file&apos;s path to aclInit or aclmdlSetDump.</source>
        <translation>请把该文件的路径传给 aclInit 或 aclmdlSetDump。</translation>
    </message>
    <message>
        <source>No model is named, so it holds for every model; releases of 2021 need the name.</source>
        <translation>未指定模型名称，因此对所有模型生效；2021 年的版本需要该名称。</translation>
    </message>
    <message>
        <source>is an empty item</source>
        <translation>是空项</translation>
    </message>
    <message>
        <source>has a comma or a semicolon</source>
        <translation>含有逗号或分号</translation>
    </message>
    <message>
        <source>has a space</source>
        <translation>含有空格</translation>
    </message>
    <message>
        <source>is no number or range</source>
        <translation>不是数字或范围</translation>
    </message>
    <message>
        <source>runs backwards</source>
        <translation>起止颠倒</translation>
    </message>
    <message>
        <source>is too large</source>
        <translation>过大</translation>
    </message>
    <message>
        <source>{}{}; steps are written like 0|5-8, and every step as &quot;{}&quot;</source>
        <translation>{}{}；迭代应写成 0|5-8 的形式，所有迭代写作 &quot;{}&quot;</translation>
    </message>
    <message>
        <source>, so it matches no step</source>
        <translation>，因此不匹配任何迭代</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is taken as it stands: no shell expands it</source>
        <translation>“{}”会按字面使用：不会经 shell 展开</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is no writable folder here; create it where the job runs, as CANN does not</source>
        <translation>“{}”在本机不是可写的文件夹；请在作业运行处创建它，CANN 不会自动创建</translation>
    </message>
    <message>
        <source>CANN cannot choose ranks: give this only to the process on device {}.</source>
        <translation>CANN 无法选择 rank：请只把它交给设备 {} 上的进程。</translation>
    </message>
    <message>
        <source>CANN cannot choose ranks: give this only to the processes on device {}.</source>
        <translation>CANN 无法选择 rank：请只把它交给设备 {} 上的各进程。</translation>
    </message>
    <message>
        <source>This mode watches every step.</source>
        <translation>此模式监视每个迭代。</translation>
    </message>
    <message>
        <source>is not set: newer releases dump outputs, and those of 2021 no tensors at all</source>
        <translation>未设置：较新的版本会 dump 输出，2021 年的版本则不 dump 任何张量</translation>
    </message>
    <message>
        <source>names are separated by white space; a comma or a semicolon becomes part of a name</source>
        <translation>名称以空白分隔；逗号或分号会成为名称的一部分</translation>
    </message>
    <message>
        <source>conflicts with {}: only releases of 2021 allow both</source>
        <translation>与 {} 冲突：只有 2021 年的版本允许同时使用</translation>
    </message>
    <message>
        <source>is not 1, and nor is any other switch, so nothing is dumped</source>
        <translation>不为 1，其他开关也都不为 1，因此不会 dump 任何内容</translation>
    </message>
    <message>
        <source>is not set, so overflow detection stays off</source>
        <translation>未设置，因此溢出检测保持关闭</translation>
    </message>
    <message>
        <source>Add these to the options of GEInitialize or of the session.</source>
        <translation>请把这些加入 GEInitialize 或 session 的选项。</translation>
    </message>
    <message>
        <source>No option sets the folder: set ASCEND_DUMP_PATH to {}.</source>
        <translation>没有用于设置文件夹的选项：请把 ASCEND_DUMP_PATH 设为 {}。</translation>
    </message>
    <message>
        <source>GE options cannot name &quot;{}&quot;, which has white space; use acl.json</source>
        <translation>GE 选项无法指定含空白的“{}”；请使用 acl.json</translation>
    </message>
    <message>
        <source>Releases of 2021 lack dumpLayer, and dump every operator.</source>
        <translation>2021 年的版本没有 dumpLayer，会 dump 所有算子。</translation>
    </message>
    <message>
        <source>is not set, so the run stops unless MS_DIAGNOSTIC_DATA_PATH is; the dump goes to debug_dump in that folder</source>
        <translation>未设置，因此除非设置了 MS_DIAGNOSTIC_DATA_PATH，否则运行会中止；dump 将写入该文件夹下的 debug_dump</translation>
    </message>
    <message>
        <source>&quot;{}&quot; must be absolute</source>
        <translation>“{}”必须是绝对路径</translation>
    </message>
    <message>
        <source>MindSpore 1.8 allows only letters, digits, -, _ and / in it</source>
        <translation>MindSpore 1.8 只允许其中含有字母、数字、-、_ 和 /</translation>
    </message>
    <message>
        <source>&quot;{}&quot; must be one or more letters, digits, - and _</source>
        <translation>“{}”必须由一个或多个字母、数字、- 和 _ 组成</translation>
    </message>
    <message>
        <source>must hold only device numbers, not &quot;{}&quot;</source>
        <translation>只能包含设备号，不能是“{}”</translation>
    </message>
    <message>
        <source>is empty, so no Ascend device or GPU dumps anything</source>
        <translation>为空，因此任何昇腾设备或 GPU 都不会 dump</translation>
    </message>
    <message>
        <source>2 dumps only what the script marks with set_dump, and only on Ascend; MindSpore 1.8 also needs an asynchronous dump for it</source>
        <translation>取值 2 只 dump 脚本中用 set_dump 标记的内容，且仅限昇腾；MindSpore 1.8 还要求使用异步 dump</translation>
    </message>
    <message>
        <source>is used only with dump_mode 1</source>
        <translation>仅在 dump_mode 为 1 时使用</translation>
    </message>
    <message>
        <source>is empty and dump_mode is 1, so nothing is dumped</source>
        <translation>为空且 dump_mode 为 1，因此不会 dump 任何内容</translation>
    </message>
    <message>
        <source>is missing: MindSpore 1.8 then dumps asynchronously on Ascend, and late 2.x writes nothing in kernel-by-kernel mode</source>
        <translation>缺失：此时 MindSpore 1.8 在昇腾上进行异步 dump，较新的 2.x 在逐 kernel 模式下不写任何内容</translation>
    </message>
    <message>
        <source>MindSpore 1.8 requires both enable and trans_flag in it</source>
        <translation>MindSpore 1.8 要求其中同时含有 enable 和 trans_flag</translation>
    </message>
    <message>
        <source>needs enable to be true</source>
        <translation>需要 enable 为 true</translation>
    </message>
    <message>
        <source>holds only for asynchronous dumps; this one writes .npy</source>
        <translation>仅对异步 dump 有效；此配置写出的是 .npy</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is not computed with stat_calc_mode &quot;device&quot;</source>
        <translation>stat_calc_mode 为 &quot;device&quot; 时不会计算“{}”</translation>
    </message>
    <message>
        <source>statistics are refused on CPU, and by MindSpore 1.8 on Ascend unless the dump is asynchronous with file_format &quot;npy&quot;</source>
        <translation>CPU 上不支持统计量；昇腾上的 MindSpore 1.8 仅在异步 dump 且 file_format 为 &quot;npy&quot; 时支持</translation>
    </message>
    <message>
        <source>is missing, and an asynchronous dump on Ascend requires it</source>
        <translation>缺失，而昇腾上的异步 dump 需要它</translation>
    </message>
    <message>
        <source>needs op_debug_mode 3</source>
        <translation>需要 op_debug_mode 为 3</translation>
    </message>
    <message>
        <source>neither it nor e2e_dump_settings is enabled, so nothing is dumped</source>
        <translation>它与 e2e_dump_settings 均未启用，因此不会 dump 任何内容</translation>
    </message>
    <message>
        <source>Set MINDSPORE_DUMP_CONFIG to the file&apos;s absolute path, and run in graph mode.</source>
        <translation>请把 MINDSPORE_DUMP_CONFIG 设为该文件的绝对路径，并以图模式运行。</translation>
    </message>
    <message>
        <source>MindSpore chooses devices, not ranks: this takes {} devices to a host, and those devices dump on every host that has the file.</source>
        <translation>MindSpore 选择的是设备而不是 rank：这里按每台主机 {} 个设备计算，凡有该文件的主机上，这些设备都会 dump。</translation>
    </message>
    <message>
        <source>The numbers in operators&apos; names hold only while the script and MindSpore stay the same.</source>
        <translation>算子名称中的编号仅在脚本和 MindSpore 版本不变时有效。</translation>
    </message>
    <message>
        <source>This needs a late MindSpore 2.x.</source>
        <translation>这需要较新的 MindSpore 2.x。</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is no whole number, and no range in quotes</source>
        <translation>“{}”既不是整数，也不是带引号的范围</translation>
    </message>
    <message>
        <source>; write it like [0, &quot;4-6&quot;]</source>
        <translation>；请写成 [0, &quot;4-6&quot;] 的形式</translation>
    </message>
    <message>
        <source>&quot;all&quot; must stand alone</source>
        <translation>&quot;all&quot; 必须单独使用</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is {}, which level {} does not record</source>
        <translation>“{}”是{}，级别 {} 不会记录它</translation>
    </message>
    <message>
        <source>an API call</source>
        <translation>一次 API 调用</translation>
    </message>
    <message>
        <source>a module</source>
        <translation>模块</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is in the pass that data_mode leaves out</source>
        <translation>“{}”位于 data_mode 排除的前向或反向过程中</translation>
    </message>
    <message>
        <source>under PyTorch &quot;{}&quot; is left out unless risk_level is &quot;ALL&quot;</source>
        <translation>在 PyTorch 下，除非 risk_level 为 &quot;ALL&quot;，否则“{}”会被排除</translation>
    </message>
    <message>
        <source>is empty, which PyTorch refuses at level L2</source>
        <translation>为空，PyTorch 在级别 L2 下会拒绝</translation>
    </message>
    <message>
        <source>must hold exactly two names, the first call and the last, not {}</source>
        <translation>必须恰好包含两个名称（第一个和最后一个调用），而不是 {} 个</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is no full name, such as Tensor.add.0.forward</source>
        <translation>“{}”不是 Tensor.add.0.forward 这样的完整名称</translation>
    </message>
    <message>
        <source>has an effect only in the task statistics</source>
        <translation>仅在 statistics 任务中起作用</translation>
    </message>
    <message>
        <source>its selection has no effect, as the task is {}: everything is dumped</source>
        <translation>由于任务是 {}，其中的选择不起作用：所有内容都会被 dump</translation>
    </message>
    <message>
        <source>has no effect here: it belongs inside the object &quot;{}&quot;</source>
        <translation>在此处不起作用：它应放在对象 &quot;{}&quot; 内</translation>
    </message>
    <message>
        <source>the newest releases document overflow_check only for MindSpore&apos;s kernels at level L2</source>
        <translation>最新版本的文档中，overflow_check 仅用于级别 L2 的 MindSpore kernel</translation>
    </message>
    <message>
        <source>is not &quot;ALL&quot;, so PyTorch&apos;s casts, reshapes, cat, split and full are left out, and an overflowing cast has no recorded producer</source>
        <translation>不是 &quot;ALL&quot;，因此 PyTorch 的类型转换、reshape、cat、split 和 full 会被排除，发生溢出的类型转换将没有记录</translation>
    </message>
    <message>
        <source>msprobe has no exception mode; write acl.json for it, or set ASCEND_DUMP_SCENE=aic_err_norm_dump</source>
        <translation>msprobe 没有异常模式；请为此编写 acl.json，或设置 ASCEND_DUMP_SCENE=aic_err_norm_dump</translation>
    </message>
    <message>
        <source>Give the file&apos;s path to PrecisionDebugger(config_path=...), and call its start, stop and step.</source>
        <translation>请把该文件的路径传给 PrecisionDebugger(config_path=...)，并调用其 start、stop 和 step。</translation>
    </message>
    <message>
        <source>This is for the kernels of a MindSpore static graph.</source>
        <translation>此配置用于 MindSpore 静态图的 kernel。</translation>
    </message>
    <message>
        <source>is too long for a regular expression</source>
        <translation>作为正则表达式过长</translation>
    </message>
    <message>
        <source>is no usable regular expression: </source>
        <translation>不是可用的正则表达式：</translation>
    </message>
</context>
<context>
    <name>dumpscope::mindspore</name>
    <message>
        <source>not an execution order: the header </source>
        <translation>不是执行序文件：表头 </translation>
    </message>
    <message>
        <source> is missing</source>
        <translation> 缺失</translation>
    </message>
    <message>
        <source> is not a step number</source>
        <translation> 不是迭代序号</translation>
    </message>
</context>
<context>
    <name>dumpscope::mindspore::IrReader</name>
    <message>
        <source>a statement passes the limit of </source>
        <translation>有语句超过了上限 </translation>
    </message>
    <message>
        <source>a node cannot be understood; it ends</source>
        <translation>无法理解某个节点；它结束于此</translation>
    </message>
</context>
<context>
    <name>dumpscope::msprobe</name>
    <message>
        <source>not an msprobe dump: there is no &quot;data&quot; object</source>
        <translation>不是 msprobe dump：没有 &quot;data&quot; 对象</translation>
    </message>
    <message>
        <source>; also, </source>
        <translation>；此外，</translation>
    </message>
</context>
<context>
    <name>dumpscope::msprobe::EntryReader</name>
    <message>
        <source>the entry {} is not an object</source>
        <translation>条目 {} 不是对象</translation>
    </message>
    <message>
        <source>a bare file name</source>
        <translation>不带路径的文件名</translation>
    </message>
    <message>
        <source>a list of extents</source>
        <translation>维度列表</translation>
    </message>
    <message>
        <source>a number</source>
        <translation>数字</translation>
    </message>
    <message>
        <source>{} of {} in {} is {}, which is not {}</source>
        <translation>{2} 中 {1} 的 {0} 为 {3}，不是{4}</translation>
    </message>
</context>
<context>
    <name>dumpscope::numpy</name>
    <message>
        <source>the .npy header is damaged: it lacks a type, an order or a shape</source>
        <translation>.npy 文件头已损坏：缺少类型、顺序或形状</translation>
    </message>
    <message>
        <source>the shape is negative or past the limit of {} axes and 2^48 elements</source>
        <translation>形状为负，或超过 {} 个轴、2^48 个元素的上限</translation>
    </message>
    <message>
        <source>not a .npy file: it does not begin with NumPy&apos;s signature</source>
        <translation>不是 .npy 文件：开头没有 NumPy 的标识</translation>
    </message>
    <message>
        <source>.npy version {} is unknown</source>
        <translation>未知的 .npy 版本 {}</translation>
    </message>
    <message>
        <source>the header claims {}; the limit is {}</source>
        <translation>文件头声称有 {}；上限为 {}</translation>
    </message>
    <message>
        <source>the file is cut off: {} {} needs {} bytes, and {} are there</source>
        <translation>文件被截断：{} {} 需要 {} 字节，但只有 {} 字节</translation>
    </message>
</context>
<context>
    <name>dumpscope::torch</name>
    <message>
        <source>the file holds {}, not one tensor</source>
        <translation>文件中是{}，而不是单个张量</translation>
    </message>
    <message>
        <source>the pickle has no valid {} for the tensor</source>
        <translation>pickle 中没有该张量的有效 {}</translation>
    </message>
    <message>
        <source>the storage type {} is not supported</source>
        <translation>不支持存储类型 {}</translation>
    </message>
    <message>
        <source>the element type {} is not supported</source>
        <translation>不支持元素类型 {}</translation>
    </message>
    <message>
        <source>the tensor is wrapped too deeply</source>
        <translation>张量的包装层数过多</translation>
    </message>
    <message>
        <source>an ordered dictionary, such as a state dict</source>
        <translation>有序字典（如 state dict）</translation>
    </message>
    <message>
        <source>the pickle calls {}, which is not a known way to build a plain tensor</source>
        <translation>pickle 调用了 {}，这不是构造普通张量的已知方式</translation>
    </message>
    <message>
        <source>a dictionary, such as a checkpoint or a state dict</source>
        <translation>字典（如 checkpoint 或 state dict）</translation>
    </message>
    <message>
        <source>a list or a tuple</source>
        <translation>列表或元组</translation>
    </message>
    <message>
        <source>a plain value</source>
        <translation>普通值</translation>
    </message>
    <message>
        <source>the tensor of shape {} reaches past its storage of {}</source>
        <translation>形状为 {} 的张量超出了其存储（{}）</translation>
    </message>
    <message>
        <source>element</source>
        <translation>个元素</translation>
    </message>
    <message>
        <source>overlapping strides make {} out of {}; the limit is {} times as many</source>
        <translation>重叠的步长使 {1} 变成了 {0}；上限为 {2} 倍</translation>
    </message>
    <message>
        <source>PyTorch&apos;s old format, from before version 1.6, is not supported; load the file in PyTorch and save it again</source>
        <translation>不支持 PyTorch 1.6 之前的旧格式；请在 PyTorch 中加载后重新保存</translation>
    </message>
    <message>
        <source>the file is empty</source>
        <translation>文件为空</translation>
    </message>
    <message>
        <source>not a PyTorch file: it is not a ZIP archive</source>
        <translation>不是 PyTorch 文件：它不是 ZIP 压缩包</translation>
    </message>
    <message>
        <source>the entry {} has {}, too much for one tensor; the limit is {}</source>
        <translation>条目 {} 有 {}，对单个张量而言过大；上限为 {}</translation>
    </message>
    <message>
        <source>not a PyTorch file: the archive has no data.pkl</source>
        <translation>不是 PyTorch 文件：压缩包中没有 data.pkl</translation>
    </message>
    <message>
        <source>the byte order {} is unknown</source>
        <translation>未知的字节序 {}</translation>
    </message>
    <message>
        <source>the archive lacks the storage {}</source>
        <translation>压缩包中缺少存储 {}</translation>
    </message>
    <message>
        <source>the ZIP structure is damaged</source>
        <translation>ZIP 结构已损坏</translation>
    </message>
    <message>
        <source>the file is cut off: the ZIP directory at its end is missing</source>
        <translation>文件被截断：缺少末尾的 ZIP 目录</translation>
    </message>
    <message>
        <source>the ZIP directory has {}; the limit is {}</source>
        <translation>ZIP 目录有 {}；上限为 {}</translation>
    </message>
    <message>
        <source>the ZIP entry {} is compressed or encrypted, which torch.save never does; load the file in PyTorch and save it again</source>
        <translation>ZIP 条目 {} 经过压缩或加密，而 torch.save 不会这样做；请在 PyTorch 中加载后重新保存</translation>
    </message>
    <message>
        <source>the ZIP entry {} runs past the end of the file</source>
        <translation>ZIP 条目 {} 超出了文件末尾</translation>
    </message>
</context>
<context>
    <name>dumpscope::torch::Machine</name>
    <message>
        <source>the pickle cannot be read at byte {}: {}</source>
        <translation>无法读取 pickle 的第 {} 字节：{}</translation>
    </message>
    <message>
        <source>opcode {:#04x} is not supported</source>
        <translation>不支持操作码 {:#04x}</translation>
    </message>
    <message>
        <source>a global has too long a name</source>
        <translation>全局名称过长</translation>
    </message>
    <message>
        <source>a value is missing from the stack</source>
        <translation>栈中缺少值</translation>
    </message>
    <message>
        <source>a memo slot is out of range</source>
        <translation>memo 槽位超出范围</translation>
    </message>
    <message>
        <source>a memo slot is empty</source>
        <translation>memo 槽位为空</translation>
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
        <translation>饱和值 ±</translation>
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
    <message>
        <source>--shard takes auto, or I/N with I from 0 to N - 1</source>
        <translation>--shard 的取值为 auto，或 I/N（I 从 0 到 N - 1）</translation>
    </message>
    <message>
        <source>the file is cut off: it ends at byte {}, but {} bytes are needed from byte {}</source>
        <translation>文件被截断：它在第 {0} 字节结束，但需要从第 {2} 字节起的 {1} 字节</translation>
    </message>
    <message>
        <source>cannot be written</source>
        <translation>无法写入</translation>
    </message>
    <message>
        <source>cannot be started</source>
        <translation>无法启动</translation>
    </message>
    <message>
        <source>no temporary file could be written for it</source>
        <translation>无法为它写入临时文件</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is past {}</source>
        <translation>“{}”超过了 {}</translation>
    </message>
    <message>
        <source>the ends of &quot;{}&quot; must differ; write {}</source>
        <translation>“{}”的两端必须不同；请写 {}</translation>
    </message>
    <message>
        <source>the graph</source>
        <translation>计算图</translation>
    </message>
    <message>
        <source>the dump</source>
        <translation>dump 数据</translation>
    </message>
    <message>
        <source>; that is how files spell &quot;{}&quot;, and the true name is needed</source>
        <translation>；这是“{}”在文件名中的写法，这里需要真实名称</translation>
    </message>
    <message>
        <source>; it is a scope, and each operator must be named, such as &quot;{}&quot;</source>
        <translation>；它是作用域，必须逐个写出算子，如“{}”</translation>
    </message>
    <message>
        <source>; it is a type, and each operator must be named, such as &quot;{}&quot;</source>
        <translation>；它是类型，必须逐个写出算子，如“{}”</translation>
    </message>
    <message>
        <source>; did you mean &quot;{}&quot;?</source>
        <translation>；是否想写“{}”？</translation>
    </message>
    <message>
        <source>has no effect unless {} is 1</source>
        <translation>仅当 {} 为 1 时才起作用</translation>
    </message>
    <message>
        <source>an array</source>
        <translation>数组</translation>
    </message>
    <message>
        <source>an object</source>
        <translation>对象</translation>
    </message>
    <message>
        <source>the string &quot;{}&quot;</source>
        <translation>字符串 &quot;{}&quot;</translation>
    </message>
    <message>
        <source>the number </source>
        <translation>数字 </translation>
    </message>
    <message>
        <source>the record cannot be decoded</source>
        <translation>无法解码该记录</translation>
    </message>
    <message>
        <source>the file is empty</source>
        <translation>文件为空</translation>
    </message>
    <message>
        <source>CANN dump files (type.name.task.stream.time), exception dumps (exception_info.*), MindSpore .npy, .bin and statistic.csv files, msprobe&apos;s dump.json, plain .npy and .pt files, and .dscope bundles</source>
        <translation>CANN dump 文件（类型.名称.task.stream.时间）、异常 dump（exception_info.*）、MindSpore 的 .npy、.bin 和 statistic.csv 文件、msprobe 的 dump.json、普通的 .npy 和 .pt 文件，以及 .dscope 数据包</translation>
    </message>
    <message>
        <source>an operand was NaN or infinite</source>
        <translation>操作数为 NaN 或无穷大</translation>
    </message>
    <message>
        <source>a number was divided by zero</source>
        <translation>发生了除以零</translation>
    </message>
    <message>
        <source>the square root of a negative number was taken</source>
        <translation>对负数开了平方</translation>
    </message>
    <message>
        <source>the logarithm of a negative number was taken</source>
        <translation>对负数取了对数</translation>
    </message>
    <message>
        <source>an error whose meaning is not known</source>
        <translation>含义未知的错误</translation>
    </message>
    <message>
        <source>the header is damaged: it is not a CANN DumpData message</source>
        <translation>文件头已损坏：它不是 CANN DumpData 消息</translation>
    </message>
    <message>
        <source>the most negative integer was negated</source>
        <translation>对最小的负整数取了反</translation>
    </message>
    <message>
        <source>integer arithmetic overflowed</source>
        <translation>整数运算溢出</translation>
    </message>
    <message>
        <source>floating-point arithmetic overflowed</source>
        <translation>浮点运算溢出</translation>
    </message>
    <message>
        <source>a negative float was converted to an unsigned type</source>
        <translation>负浮点数被转换为无符号类型</translation>
    </message>
    <message>
        <source>a conversion to float16 overflowed</source>
        <translation>转换为 float16 时溢出</translation>
    </message>
    <message>
        <source>accumulation in the matrix unit overflowed</source>
        <translation>矩阵单元累加溢出</translation>
    </message>
    <message>
        <source>line {}: {}</source>
        <translation>第 {} 行：{}</translation>
    </message>
    <message>
        <source>a number is too long</source>
        <translation>有一个数字过长</translation>
    </message>
    <message>
        <source>it is cut off</source>
        <translation>内容被截断</translation>
    </message>
    <message>
        <source>an integer has more than 64 bits</source>
        <translation>有整数超过 64 位</translation>
    </message>
    <message>
        <source>a mark is missing</source>
        <translation>缺少标记</translation>
    </message>
    <message>
        <source>{} with {}{} of values, about {} on disk</source>
        <translation>{}，含 {}{} 数值，约占磁盘 {}</translation>
    </message>
    <message>
        <source>file</source>
        <translation>个文件</translation>
    </message>
    <message>
        <source>at least </source>
        <translation>至少 </translation>
    </message>
    <message>
        <source>... and {} more; the other formats list them all

</source>
        <translation>……另有 {} 行；其他格式会全部列出

</translation>
    </message>
    <message>
        <source>; the nearest is &quot;{}&quot;</source>
        <translation>；最接近的是“{}”</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is not {}; did you mean &quot;{}&quot;?</source>
        <translation>“{}”不是{}；是否想写“{}”？</translation>
    </message>
    <message>
        <source>Check</source>
        <translation>检查</translation>
    </message>
    <message>
        <source>Where</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>What</source>
        <translation>内容</translation>
    </message>
</context>
</TS>
