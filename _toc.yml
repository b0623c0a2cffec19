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
  - caption: Our own
    chapters:
      - file: chapters/curve-classifier
      - file: chapters/text-classifier
      - file: chapters/your-station
  - caption: The verdict
    chapters:
      - file: chapters/evidence
  - caption: Reference
    chapters:
      - file: chapters/syllabus
      - file: chapters/assumptions
      - file: chapters/glossary
      - file: chapters/api
      - file: chapters/bibliography
