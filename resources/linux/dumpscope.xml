<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-dumpscope-bundle">
    <comment>Dumpscope bundle</comment>
    <comment xml:lang="zh_CN">Dumpscope 数据包</comment>
    <icon name="dumpscope"/>
    <glob pattern="*.dscope"/>
    <magic priority="60">
      <match type="string" offset="0" value="DSCOPE\r\n"/>
    </magic>
  </mime-type>
</mime-info>
