el niño vende una casa
mi madre tiene un perro
bueno el niño quiere una casa para el verano
bueno su padre compra una mesa en lima
bueno el niño vende un perro
mi hermana quiere un carro nuevo para el verano
bueno mi madre compra un carro

sí mi madre quiere una casa grande
el niño vende un carro en lima
sí mi hermana vende una casa grande para el verano
bueno mi madre vende un carro nuevo en lima
sí el niño tiene una casa grande
mi madre vende el vino
mi amigo busca una casa grande en lima
sí mi madre busca un carro en lima
ella busca un perro
ella tiene una casa ahora
bueno ella quiere una casa para el verano
el niño busca un perro
mi amigo compra el vino en lima
