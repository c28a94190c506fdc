; build.py defines STAGE, SETUP, VERSION and COMPRESSOR.
; The archive, in $LOCALAPPDATA\sheetreader, is never touched.
Target amd64-unicode
SetCompressor ${COMPRESSOR}
RequestExecutionLevel user
ManifestDPIAware true
OutFile "${SETUP}"
Name "$(Title)"
BrandingText "sheetreader ${VERSION}"

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\sheetreader"
!define RUNTIME "$INSTDIR\runtime"
!define POLISH "Kartki do 66"
!define ENGLISH "Sheets of 66"
InstallDir "$LOCALAPPDATA\Programs\sheetreader"
InstallDirRegKey HKCU "${KEY}" InstallLocation

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON icon.ico
!define MUI_UNICON icon.ico
!define MUI_LANGDLL_ALLLANGUAGES
!define MUI_LANGDLL_WINDOWTITLE "${POLISH}"
!define MUI_LANGDLL_INFO "Wybierz język / Choose a language"
!define MUI_LANGDLL_REGISTRY_ROOT HKCU
!define MUI_LANGDLL_REGISTRY_KEY "${KEY}"
!define MUI_LANGDLL_REGISTRY_VALUENAME Language
!define MUI_WELCOMEPAGE_TITLE "$(Title)"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "$(Done)"
!define MUI_FINISHPAGE_TEXT "$(HowToStart)"
!define MUI_FINISHPAGE_TEXT_LARGE
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "$(StartNow)"
!define MUI_FINISHPAGE_RUN_FUNCTION Start
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(ArchiveStays)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Polish
!insertmacro MUI_RESERVEFILE_LANGDLL

!macro Text name polish english
  LangString ${name} ${LANG_POLISH} "${polish}"
  LangString ${name} ${LANG_ENGLISH} "${english}"
!macroend
!insertmacro Text Code pl en
!insertmacro Text Title "${POLISH}" "${ENGLISH}"
!insertmacro Text Welcome \
  "Ten program czyta ze zdjęcia kartki z zapisem gry w 66 i sprawdza, czy wszystko się zgadza.$\n$\nInternet nie jest potrzebny. Jeśli masz już starszą wersję, twoje kartki zostaną.$\n$\nLicencje części programu znajdziesz w folderze licences." \
  "This program reads photos of score sheets of the card game 66, and checks that they add up.$\n$\nIt needs no internet. If you have an older version, your sheets stay.$\n$\nThe licences of the program's parts will be in its folder named licences."
!insertmacro Text Done "Gotowe" "Done"
!insertmacro Text HowToStart \
  "Na pulpicie jest zielona ikona ${POLISH}. Kliknij ją dwa razy, kiedy zechcesz sprawdzić kartkę.$\n$\nGdy Windows zapyta, czy program Python może używać sieci, zezwól. Inaczej telefon się nie połączy." \
  "There is a green ${ENGLISH} icon on the desktop. Double-click it whenever you want to check a sheet.$\n$\nIf Windows asks whether Python may use the network, allow it, or the phone cannot connect."
!insertmacro Text StartNow "Włącz program teraz" "Start the program now"
!insertmacro Text Preparing "Przygotowuję pierwsze uruchomienie…" "Preparing the first start…"
!insertmacro Text ArchiveStays \
  "Program zostanie usunięty. Twoje kartki i zdjęcia zostaną na komputerze." \
  "The program will be removed. Your sheets and photos stay on this computer."
!insertmacro Text StillRunning \
  "Program jeszcze działa. Wyłącz go przyciskiem Zakończ program na jego stronie i spróbuj ponownie." \
  "The program is still running. Press Quit the program on its page, and try again."
!insertmacro Text DoesNotRun \
  "Program nie daje się uruchomić na tym komputerze. Potrzebny jest 64-bitowy Windows 10 lub 11." \
  "The program does not run on this computer. It needs a 64-bit Windows 10 or 11."

; A running program's file cannot be opened for writing.
!macro WaitUntilFree file
  StrCpy $1 0
  ${DoWhile} ${FileExists} "${file}"
    ClearErrors
    FileOpen $0 "${file}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    IntOp $1 $1 + 1
    ${If} $1 > 10
      MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDRETRY +2
      Abort
    ${EndIf}
    Sleep 500
  ${Loop}
!macroend

; Only what this installer put there, so that an upgrade keeps no file of the old version.
!macro RemoveProgram
  ${If} ${FileExists} "$INSTDIR\sheetreader.cmd"
    nsExec::Exec '"${RUNTIME}\python.exe" -m sheetreader stop'
    Pop $0
    !insertmacro WaitUntilFree "${RUNTIME}\pythonw.exe"
    !insertmacro WaitUntilFree "${RUNTIME}\python.exe"
    RMDir /r "${RUNTIME}"
    RMDir /r "$INSTDIR\licences"
    Delete "$INSTDIR\sheetreader.cmd"
  ${EndIf}
  Delete "$DESKTOP\${POLISH}.lnk"
  Delete "$DESKTOP\${ENGLISH}.lnk"
  Delete "$SMPROGRAMS\${POLISH}.lnk"
  Delete "$SMPROGRAMS\${ENGLISH}.lnk"
!macroend

!macro Shortcut folder
  CreateShortcut "${folder}\$(Title).lnk" "${RUNTIME}\pythonw.exe" '"${RUNTIME}\start.pyw" $(Code)' "${RUNTIME}\icon.ico"
!macroend

Function .onInit
  !insertmacro MUI_LANGDLL_DISPLAY
FunctionEnd

Function un.onInit
  !insertmacro MUI_UNGETLANGUAGE
FunctionEnd

Function Start
  Exec '"${RUNTIME}\pythonw.exe" "${RUNTIME}\start.pyw" $(Code)'
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File "${STAGE}/sheetreader.cmd" ; first, as it marks even a half-written folder as ours
  File /r /x sheetreader.cmd "${STAGE}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${KEY}" DisplayName "$(Title) (sheetreader)"
  WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${KEY}" DisplayIcon "${RUNTIME}\icon.ico"
  WriteRegStr HKCU "${KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${KEY}" Language $LANGUAGE
  WriteRegDWORD HKCU "${KEY}" NoModify 1
  WriteRegDWORD HKCU "${KEY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${KEY}" EstimatedSize $0

  ; Compiles what the first start needs, and shows now if a library does not load.
  DetailPrint "$(Preparing)"
  nsExec::ExecToStack '"${RUNTIME}\python.exe" -c "import sys, traceback; sys.excepthook = lambda *error: traceback.print_exception(*error, limit=0); import sheetreader.cli, sheetreader.web.app, sheetreader.reader as reader; reader.load_recognisers()"'
  Pop $0
  Pop $1
  ${If} $0 != 0
    MessageBox MB_ICONSTOP "$(DoesNotRun)$\n$\n$1" /SD IDOK
    Abort
  ${EndIf}
  SetOutPath "$PROFILE" ; the folder to start in: a browser inherits it, and would keep ours from being removed
  !insertmacro Shortcut "$DESKTOP"
  !insertmacro Shortcut "$SMPROGRAMS"
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${KEY}"
SectionEnd
