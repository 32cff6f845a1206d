# Checks that the object file CALLER holds no part of the codec, and that CODEC holds each.
execute_process(COMMAND ${NM} -C ${CALLER} OUTPUT_VARIABLE caller COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${NM} -C ${CODEC} OUTPUT_VARIABLE codec COMMAND_ERROR_IS_FATAL ANY)

foreach(part detail::Decoder detail::Decoding detail::Encoder< detail::Encoding< untyped::Merger)
  if(caller MATCHES ${part})
    message(SEND_ERROR "XLAWIRE_EXTERN_CODEC left ${part} in ${CALLER}")
  endif()
  if(NOT codec MATCHES ${part})
    message(SEND_ERROR "XLAWIRE_INSTANTIATE_CODEC put no ${part} in ${CODEC}")
  endif()
endforeach()
