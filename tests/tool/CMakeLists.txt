xlawire_unite(xlawire_tool)

# The first python3 on the path need not be the one that Debian's NumPy is for.
find_program(XLAWIRE_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME tool_test
  COMMAND ${XLAWIRE_PYTHON} -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR} -p *_test.py)
set_tests_properties(tool_test PROPERTIES ENVIRONMENT XLAWIRE=$<TARGET_FILE:xlawire_tool>)
