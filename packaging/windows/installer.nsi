; A per-user installer: it needs no administrator. package.py writes settings.nsh.
Unicode true
; Debian's NSIS can make a 64-bit installer, which runs in a Wine that has no 32-bit half.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include settings.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Rimline"
!define CLASSES "Software\Classes"
!define PROGID "Rimline.File"

Name "Rimline"
OutFile "${INSTALLER}"
BrandingText "Rimline ${VERSION}"
; There is no page for choosing a folder: Rimline deletes its own on an upgrade.
InstallDir "$LOCALAPPDATA\Programs\Rimline"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"

!define MUI_ICON "rimline.ico"
!define MUI_UNICON "rimline.ico"
!define MUI_WELCOMEPAGE_TEXT "Rimline ${VERSION} will be installed for you alone, and added to the Start menu.$\r$\n$\r$\n$_CLICK"
!define MUI_FINISHPAGE_RUN "$INSTDIR\Rimline.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Rimline will be removed. Your presets and settings are kept."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; Lists Rimline under "Open with", and leaves the type's default program alone.
!macro Offer SUFFIX
  WriteRegStr HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${PROGID}" ""
!macroend

!macro Withdraw SUFFIX
  DeleteRegValue HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${PROGID}"
!macroend

; A running program cannot be opened for writing. Going on would leave half an install.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "$INSTDIR\${FILE}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close Rimline, then choose Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; By name, so that nothing else in the folder goes.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "Rimline.exe"
  !insertmacro WaitUntilClosed "rimline-cli.exe"
  ${If} ${FileExists} "$INSTDIR\rimline-cli.exe"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\Rimline.exe"
  Delete "$INSTDIR\rimline-cli.exe"
  Delete "$INSTDIR\licenses.txt"
!macroend

!macro RefreshExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section "Install"
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${PROGRAM}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  ; The shortcut starts here, which keeps the user's files out of the program's folder.
  SetOutPath "$PROFILE"
  CreateShortcut "$SMPROGRAMS\Rimline.lnk" "$INSTDIR\Rimline.exe"

  WriteRegStr HKCU "${CLASSES}\${PROGID}\DefaultIcon" "" "$INSTDIR\Rimline.exe,0"
  WriteRegStr HKCU "${CLASSES}\${PROGID}\shell\open\command" "" '"$INSTDIR\Rimline.exe" "%1"'
  !insertmacro ForEachSuffix Offer
  !insertmacro RefreshExplorer

  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "Rimline"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "$INSTDIR\Rimline.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "Publisher" "${PUBLISHER}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
  ${GetSize} "$INSTDIR" "/S=0K" $0 $1 $2
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "EstimatedSize" $0
SectionEnd

; Presets and settings are in $APPDATA\Rimline, and stay there.
Section "Uninstall"
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Rimline.lnk"
  !insertmacro ForEachSuffix Withdraw
  DeleteRegKey HKCU "${CLASSES}\${PROGID}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro RefreshExplorer
SectionEnd
