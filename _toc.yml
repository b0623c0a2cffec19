format: jb-book
root: chapters/index
parts:
  - caption: The railway
    chapters:
      - file: chapters/turnouts
      - file: chapters/railway-circuits
      - file: chapters/railway-mechanism
      - file: chapters/railway-fault-finding
      - file: chapters/railway-cases
  - caption: First steps
    chapters:
      - file: chapters/lesson-first-classifier
      - file: chapters/lesson-first-network
  - caption: Five papers
    chapters:
      - file: chapters/lesson-autoencoder
      - file: chapters/masked-autoencoder
      - file: chapters/lesson-dbn
      - file: chapters/dbn-elm
      - file: chapters/lesson-som-lstm
      - file: chapters/som-lstm
      - file: chapters/lesson-rbf
      - file: chapters/cost-sensitive-rbf
      - file: chapters/lesson-lda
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
      - file: chapters/related-work
  - caption: Reference
    chapters:
      - file: chapters/syllabus
      - file: chapters/assignment
      - file: chapters/exam
      - file: chapters/assumptions
      - file: chapters/glossary
      - file: chapters/api
      - file: chapters/bibliography
