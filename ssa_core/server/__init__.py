"""`ssa serve`: the library over HTTP, and a page for browsers. It needs the extra `serve`.

settings  what the server is started with, and its limits
running   the socket and the workers
app       puts the rest together, and turns errors into JSON
guard     what every request passes first: the host, the token, the size and the queue
work      the threads, and how a request's work is stopped
protocol  the parser of HTTP
routes    each a call of the library, from one of `requests` to one of `responses`
page/     the page's files, which are served as they are
"""
