# Between them, these name every algorithm. A job of 17 tests groups of 1 to 17 ranks.
algorithm_lists = {
  'linear': 'barrier=linear,bcast=linear,gather=linear,scatter=linear,allgather=linear,'
  + 'alltoall=direct,reduce=linear,allreduce=linear,reduce-scatter=pairwise,scan=linear,'
  + 'exscan=linear',
  'logarithmic': 'barrier=dissemination,bcast=binomial,gather=binomial,scatter=binomial,'
  + 'allgather=bruck,alltoall=bruck,reduce=binomial,allreduce=recursive-doubling,'
  + 'reduce-scatter=reduce-then-scatter,scan=recursive-doubling,exscan=recursive-doubling',
  'rings': 'bcast=chain,allgather=ring,alltoall=pairwise,allreduce=ring,scan=up-down,'
  + 'exscan=up-down',
  'in pieces': 'bcast=scatter-allgather,allgather=direct,alltoall=swap,allreduce=rabenseifner',
}
algorithms = {}
foreach variant, list : algorithm_lists
  algorithms += {variant: ['--algorithm', list]}
endforeach

# Several hosts, all of them this machine, where the two-level algorithms are chosen.
here = files('here.sh')
algorithms += {'four hosts': ['--host', 'a:5,b:1,c:8,d:3', '--rsh', here, '--transport', 'auto']}

model = files('algorithms.c', 'trial.c')
mpi_tests += {
  'algorithms': {'sources': model, 'transports': ['shm'], 'ranks': [17], 'variants': algorithms},
  'collectives': {'sources': model, 'ranks': [2, 5]},
  'collectives_in_flight': {'sources': files('in_flight.c'), 'ranks': [1, 2, 7]},
  'neighbors': {'sources': files('neighbors.c', 'trial.c'), 'ranks': [1, 2, 3, 4]},
  'ops': {'sources': files('ops.c'), 'transports': ['shm'], 'ranks': [1, 3]},
}
