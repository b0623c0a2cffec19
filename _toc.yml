format: jb-book
root: chapters/index
parts:
  - caption: The machine
    chapters:
      - file: chapters/turnouts
  - caption: Five papers
    chapters:
      - file: chapters/masked-autoencoder
      - file: chapters/dbn-elm
      - file: chapters/som-lstm
      - file: chapters/cost-sensitive-rbf
      - file: chapters/labeled-lda
  - caption: Side by side
    chapters:
      - file: chapters/comparison
