"""The editor of a thing in the catalogue, or of a record on a sheet.

`values` turns records into plain values, and those into a form's data. `forms` reads that data
back, with a prefixed form for each record within the record, and `abilities` adapts those forms
to abilities and creatures. `saving` is what commands use, and `session` what pages use.
"""
