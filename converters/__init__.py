"""Write a Keras model as a file for another runtime, and prove that it gives the same answers."""
