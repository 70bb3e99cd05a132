"""`--concepts-from`: joins the model of some documents to the base model that linked them.

The result keeps the base's numbers and axes, so most of its records are copied as they are.
"""
