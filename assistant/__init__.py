"""Questions to answers. Knows nothing of PDF geometry or Gradio."""
