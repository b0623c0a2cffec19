# `turnout build` and `jupyter-book build .` both run the chapters with papermill, then render them with execution off.
title: Turnout fault diagnosis
author: the project's maintainers
copyright: "2027"
only_build_toc_files: true
execute:
  execute_notebooks: "off"
parse:
  myst_enable_extensions: [colon_fence, dollarmath, deflist]
html:
  home_page_in_navbar: true
sphinx:
  extra_extensions:
    - sphinx-mathjax-offline
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - turnout_lib.book.build.direct
    - turnout_lib.book.build.search
    - turnout_lib.book.build.theme
  config:
    language: en
    html_title: Turnout fault diagnosis
    html_theme_options:
      navbar_persistent: []
      home_page_in_toc: true
      collapse_navbar: true  # quicker to render; the sidebar then lists a page's sub-pages only while it is open
      use_fullscreen_button: false
    html_context: {default_mode: auto}
    html_show_search_summary: false  # our search extension gives excerpts, which also work from disk
    myst_heading_anchors: 4
    nb_merge_streams: true
    nb_code_prompt_show: "Show the code"
    nb_code_prompt_hide: "Hide the code"
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_ivar: true
    strip_signature_backslash: true
