# The xlawire command: the target xlawire_tool, whose OUTPUT_NAME is xlawire.
