/* See jconfig.h. Only the table of messages uses these. */
#define JVERSION "6b"
#define JCOPYRIGHT_SHORT "Copyright (C) The libjpeg-turbo Project and many others"
