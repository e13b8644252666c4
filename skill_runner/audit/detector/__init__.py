"""The learned detector of private sentences. `builder.audit.train` fits its weights.

reading      a multilingual encoder and a tagger score each sentence and each of its tokens
entities     a named-entity model reads the likeliest sentences
provenance   the user's own words are searched for each sentence's source
weighing     those, and the rest of the Skill, give the odds that a sentence is private
spans        the private words of such a sentence become findings
portraits    in a file that is largely about a person, whole clauses do
"""
