format:
  html:
    theme: cosmo
    css: styles.css
    toc: true
    tbl-colwidths: false
    code-overflow: wrap

website:
  navbar:
    background: primary
    search: true
  sidebar:
    style: floating
    collapse-level: 1
