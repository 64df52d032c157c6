project:
  type: website

format:
  html:
    filters: [links.lua]

metadata-files: [nbdev.yml, sidebar.yml, ../_quarto.yml]
