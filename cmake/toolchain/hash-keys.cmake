# Run at each build: rewrites STAMP if a key in KEYS has changed. Dates would not tell, since a key
# that is moved or restored into place can be older than the program.

set(digests)
foreach(name vendor.key device.pub)
  if(EXISTS "${KEYS}/${name}") # or else the link will say what is missing
    file(SHA256 "${KEYS}/${name}" digest)
    string(APPEND digests "${digest}\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT "${STAMP}" CONTENT "${digests}")
