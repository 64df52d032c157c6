website:
  sidebar:
    contents:
      - index.ipynb
      - section: Guides
        contents: guides/*.ipynb
      - section: The two papers
        contents: papers/*.ipynb
      - section: Physics
        contents: physics/*.ipynb
      - section: Data
        contents: data/*.ipynb
      - section: Theory codes
        contents: theory/*.ipynb
      - section: Samplers
        contents: samplers/*.ipynb
      - section: Inference
        contents: inference/*.ipynb
      - section: Implicit inference
        contents: implicit/*.ipynb
      - section: Interfaces
        contents: interfaces/*.ipynb
