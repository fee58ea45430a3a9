<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-mlir">
    <comment>MLIR module</comment>
    <sub-class-of type="text/plain"/>
    <icon name="mlirscope"/>
    <glob pattern="*.mlir"/>
  </mime-type>
  <mime-type type="application/x-mlir-bytecode">
    <comment>MLIR bytecode</comment>
    <icon name="mlirscope"/>
    <magic><match type="big32" offset="0" value="0x4D4CEF52"/></magic>
    <glob pattern="*.mlirbc"/>
  </mime-type>
  <mime-type type="application/x-tflite">
    <comment>TFLite model</comment>
    <icon name="mlirscope"/>
    <magic><match type="string" offset="4" value="TFL3"/></magic>
    <glob pattern="*.tflite"/>
  </mime-type>
  <mime-type type="application/x-mediapipe-task">
    <comment>MediaPipe task bundle</comment>
    <sub-class-of type="application/zip"/>
    <icon name="mlirscope"/>
    <glob pattern="*.task"/>
  </mime-type>
  <mime-type type="application/x-litertlm">
    <comment>LiteRT-LM bundle</comment>
    <icon name="mlirscope"/>
    <magic><match type="string" offset="0" value="LITERTLM"/></magic>
    <glob pattern="*.litertlm"/>
  </mime-type>
</mime-info>
