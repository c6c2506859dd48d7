# What the jobs import. fslib itself is loaded from the workflow, so that it is the code that was keyed.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - fonttools==4.69.1
      - jinja2==3.1.6
      - joblib==1.6.0
      - liac-arff==2.5.0
      - llvmlite==0.50.0
      - matplotlib==3.11.2
      - numba==0.68.1
      - numpy==2.4.6
      - pandas==3.1.2
      - pooch==1.9.0
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - python-calamine==0.12.0
      - pyyaml==6.0.5
      - rdata==1.1.0
      - scikit-learn==1.9.1
      - scikit-posthocs==0.20.0
      - scipy==1.17.1
      - seaborn==0.13.2
      - tqdm==4.70.2
      - xlsxwriter==3.3.8
      - jpype1==1.8.1
      - python-weka-wrapper3==0.3.3
