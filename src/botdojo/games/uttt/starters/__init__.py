"""The template for `botdojo new bot uttt --standalone`."""
