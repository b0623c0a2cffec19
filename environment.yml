# conda env create -f environment.yml, from the root of a checkout
name: turnout
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pytorch-cpu>=2.6
  - scikit-learn>=1.7
  - gensim>=4.4
  - seaborn
  - numba
  - jupyterlab
  - jupyter-book>=1.0.4,<2
  - papermill
  - minisom
  - pip
  - pip:
      - --editable .
