project:
  type: website

metadata-files: [nbdev.yml, sidebar.yml, ../_quarto.yml]
