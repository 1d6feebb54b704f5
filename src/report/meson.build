compiler_sources += files(
  'ledger.c', 'lines.c', 'report.c', 'survey.c',
)
