<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-hindsight-workspace">
    <comment>Hindsight workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="hindsight"/>
    <glob pattern="*.hindsight"/>
  </mime-type>
</mime-info>
