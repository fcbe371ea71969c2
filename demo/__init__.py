"""The Gradio app and the sample report."""
